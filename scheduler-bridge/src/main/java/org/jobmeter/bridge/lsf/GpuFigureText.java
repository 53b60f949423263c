package org.jobmeter.bridge.lsf;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jobmeter.bridge.Patterns;
import org.jobmeter.schemas.Percentages;
import org.jobmeter.schemas.SchedulerGpu;
import org.jspecify.annotations.Nullable;

/** LSF's own figures for the GPUs of one host, from labels and values as its listings print them. */
final class GpuFigureText {
    private static final Pattern NUMBER = Pattern.compile("\\d{1,18}(?:\\.\\d+)?");

    private final String host;
    private final LsfJob job;
    private @Nullable SchedulerGpu gpu;

    GpuFigureText(String host, LsfJob job) {
        this.host = host;
        this.job = job;
    }

    /** Returns whether the pair was understood. */
    boolean take(String label, String value) {
        List<Double> numbers = NUMBER.matcher(value)
                .results()
                .map(number -> Double.valueOf(number.group()))
                .toList();
        String key = Patterns.matcher(label.toLowerCase(Locale.ROOT), "[^a-z]").replaceAll("");
        if (numbers.isEmpty()) {
            return false;
        }
        if (key.equals("gpuid")) {
            gpu = SchedulerGpu.newBuilder()
                    .setHost(host)
                    .setId(numbers.get(0).intValue())
                    .build();
            job.totals.getGpus().add(gpu);
            return true;
        }
        if (key.equals("gpuenergyconsumed")) {
            job.totals.setGpuEnergyJoules(numbers.get(0));
            return true;
        }
        Percentages spread = numbers.size() == 3 && value.contains("Avg")
                ? new Percentages(numbers.get(0), numbers.get(1), numbers.get(2))
                : null;
        // DCGM's blank markers are above any true value.
        if (gpu == null || numbers.get(0) >= (key.endsWith("utilization") ? 101 : 1e14)) {
            return false;
        }
        switch (key) {
            case "totalexecutiontime" -> gpu.setSeconds(numbers.get(0));
            case "energyconsumed" ->
                gpu.setEnergyJoules(numbers.get(0) > 0 ? numbers.get(0) : null); // No board uses none.
            case "maxgpumemoryused" -> gpu.setMemoryPeakBytes(numbers.get(0).longValue());
            case "smutilization" -> gpu.setUtilization(spread);
            case "memoryutilization" -> gpu.setMemoryUtilization(spread);
            default -> {
                return false;
            }
        }
        return spread != null || !key.endsWith("utilization");
    }
}
