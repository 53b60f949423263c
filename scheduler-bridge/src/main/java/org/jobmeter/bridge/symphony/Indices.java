package org.jobmeter.bridge.symphony;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jobmeter.schemas.ComputeMode;
import org.jobmeter.schemas.Gpu;
import org.jspecify.annotations.Nullable;

/** A host's GPU indices, under Symphony's names and LSF's. */
public record Indices(List<Gpu> gpus) {
    private static final Pattern PER_GPU = Pattern.compile("(gpu_?mode|gpucapver|gpu_mtotal)(\\d{1,3})");
    private static final Pattern CAPABILITY = Pattern.compile("gpucap(1_[0-3]|2_plus)");
    private static final Map<String, ComputeMode> BY_MODE = Map.of(
            "gpushared", ComputeMode.SHARED,
            "ngpus_shared", ComputeMode.SHARED,
            "gpuexclusive_thread", ComputeMode.EXCLUSIVE_THREAD,
            "ngpus_excl_t", ComputeMode.EXCLUSIVE_THREAD,
            "gpuexclusive_process", ComputeMode.EXCLUSIVE_PROCESS,
            "ngpus_excl_p", ComputeMode.EXCLUSIVE_PROCESS,
            "ngpus_prohibited", ComputeMode.PROHIBITED);
    /** In the order of their numbers. */
    static final List<ComputeMode> MODES = List.of(
            ComputeMode.SHARED, ComputeMode.EXCLUSIVE_THREAD, ComputeMode.PROHIBITED, ComputeMode.EXCLUSIVE_PROCESS);

    public static boolean isKnown(String name) {
        return name.equals("ngpus")
                || name.equals("ngpus_physical")
                || BY_MODE.containsKey(name)
                || CAPABILITY.matcher(name).matches()
                || PER_GPU.matcher(name).matches();
    }

    /** Null if the index is not one of these, is of a GPU that the host lacks, or rests on what a driver did not tell. */
    public @Nullable Double value(String name) {
        Matcher perGpu = PER_GPU.matcher(name);
        if (perGpu.matches()) {
            return gpus.stream()
                    .filter(gpu -> Objects.equals(gpu.getIndex(), Integer.valueOf(perGpu.group(2))))
                    .findFirst()
                    .map(gpu -> value(gpu, perGpu.group(1)))
                    .orElse(null);
        }
        if (BY_MODE.containsKey(name)) {
            return count(Gpu::getComputeMode, gpu -> gpu.getComputeMode() == BY_MODE.get(name));
        }
        if (CAPABILITY.matcher(name).matches()) {
            return count(Gpu::getComputeCapability, gpu -> hasCapability(gpu, name));
        }
        return isKnown(name) ? Double.valueOf(gpus.size()) : null;
    }

    private static @Nullable Double value(Gpu gpu, String kind) {
        return switch (kind) {
            case "gpucapver" -> gpu.getComputeCapability() == null ? null : Double.valueOf(gpu.getComputeCapability());
            case "gpu_mtotal" ->
                gpu.getMemoryTotalBytes() == null ? null : Double.valueOf((double) (gpu.getMemoryTotalBytes() >> 20));
            default ->
                gpu.getComputeMode() == null || !MODES.contains(gpu.getComputeMode())
                        ? null
                        : Double.valueOf(MODES.indexOf(gpu.getComputeMode()));
        };
    }

    private @Nullable Double count(Function<Gpu, @Nullable Object> basis, Predicate<Gpu> test) {
        return gpus.stream().anyMatch(gpu -> basis.apply(gpu) == null)
                ? null
                : Double.valueOf((double) gpus.stream().filter(test).count());
    }

    /** The level is an index's name, or a version such as 3.7. */
    static boolean hasCapability(Gpu gpu, String level) {
        String own = gpu.getComputeCapability();
        return own != null
                && (level.equals("gpucap2_plus")
                        ? Double.parseDouble(own) >= 2
                        : own.equals(level.replaceFirst("^gpucap", "").replace('_', '.')));
    }

    /** As {@code egosh resource list -o} prints it. */
    public String text(String name) {
        Double value = value(name);
        return value == null ? "-" : name.equals("ngpus") ? Long.toString(value.longValue()) : value.toString();
    }
}
