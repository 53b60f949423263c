package org.jobmeter.bridge.slurm;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jobmeter.bridge.Sizes;
import org.jspecify.annotations.Nullable;

/** Slurm's trackable resources, by name: cpu, mem (in bytes), node, gres/gpu, gres/gpu:h100. */
record Tres(Map<String, Long> amounts) {
    private static final Pattern AMOUNT = Pattern.compile("([^=,]+)=(\\d+(?:\\.\\d+)?[KMGTP]?)");
    private static final String GPU = "gres/gpu";

    /** From {@code cpu=8,mem=32G,gres/gpu=2}. */
    static Tres parse(String text) {
        Map<String, Long> amounts = new TreeMap<>();
        AMOUNT.matcher(text)
                .results()
                .forEach(amount -> amounts.put(
                        amount.group(1),
                        requireNonNull(
                                Sizes.bytes(amount.group(2), amount.group(1).equals("mem") ? 1L << 20 : 1))));
        return new Tres(amounts);
    }

    /** From sacct's list of allocated or requested resources, in which memory is in MiB. */
    static Tres of(JsonNode list) {
        Map<String, Long> amounts = new TreeMap<>();
        for (JsonNode tres : list) {
            String name = Fields.text(tres.path("name"));
            String key = tres.path("type").asText() + (name == null ? "" : "/" + name);
            amounts.put(key, tres.path("count").asLong() << (key.equals("mem") ? 20 : 0));
        }
        return new Tres(amounts);
    }

    @Nullable
    Integer count(String name) {
        Long amount = amounts.get(name);
        return amount == null ? null : amount.intValue();
    }

    @Nullable
    Long memoryBytes() {
        return amounts.get("mem");
    }

    /** The untyped count holds the typed ones, where a site tracks it. Null if no GPU is listed. */
    @Nullable
    Integer gpus() {
        if (amounts.containsKey(GPU) || gpuTypes().isEmpty()) {
            return count(GPU);
        }
        return gpuTypes().stream()
                .mapToInt(type -> requireNonNull(count(GPU + ":" + type)))
                .sum();
    }

    /** The one type of all the GPUs, if there is one. */
    @Nullable
    String gpuType() {
        List<String> types = gpuTypes();
        return types.size() == 1 ? types.get(0) : null;
    }

    boolean hasPartOfGpu() {
        return amounts.keySet().stream().anyMatch(name -> name.startsWith("gres/shard") || name.startsWith("gres/mps"));
    }

    private List<String> gpuTypes() {
        return amounts.keySet().stream()
                .filter(name -> name.startsWith(GPU + ":"))
                .map(name -> name.substring(GPU.length() + 1))
                .toList();
    }
}
