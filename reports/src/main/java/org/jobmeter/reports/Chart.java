package org.jobmeter.reports;

import static java.util.Objects.requireNonNullElse;

import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jobmeter.schemas.JobReport;
import org.jobmeter.schemas.Timeline;
import org.jobmeter.schemas.Units;

/**
 * A quantity in equal steps, from nothing up to a top. NaN is a step that is not known.
 *
 * @param top the top as text
 * @param main as shares of the top
 * @param parts lines of which the main one is the mean
 * @param wasted a part of the main one; may be empty
 */
public record Chart(
        String title,
        String top,
        String from,
        String to,
        List<Double> main,
        List<List<Double>> parts,
        List<Double> wasted) {
    private static final int MOST_PARTS = 16;

    /** The whole job's timelines. The top is what it had, unless it used more. */
    static List<Chart> of(JobReport report, ZoneId zone) {
        List<Chart> charts = new ArrayList<>();
        for (String metric :
                List.of("gpu_utilization", "cpu_cores", "memory_bytes", "gpu_memory_bytes", "gpu_power_watts")) {
            report.getTimelines().stream()
                    .filter(line -> line.getMetric().equals(metric) && line.getHost() == null)
                    .filter(line ->
                            line.getValues().stream().filter(Objects::nonNull).count() > 1)
                    .forEach(line -> charts.add(of(report, line, zone)));
        }
        return charts;
    }

    private static Chart of(JobReport report, Timeline line, ZoneId zone) {
        double most = line.getValues().stream()
                .filter(Objects::nonNull)
                .mapToDouble(Float::doubleValue)
                .max()
                .orElseThrow();
        long gpuBytes = report.getGpus().stream()
                .mapToLong(gpu -> requireNonNullElse(gpu.getMemoryTotalBytes(), 0L))
                .sum();
        return switch (line.getMetric()) {
            case "gpu_utilization" -> of(report, line, zone, "GPU use", 100, "100 %");
            case "cpu_cores" -> {
                int cores = Math.max(requireNonNullElse(report.getCores(), 1), (int) Math.ceil(most - 0.05));
                yield of(report, line, zone, "Busy cores", cores, Units.count(cores, "core"));
            }
            case "gpu_power_watts" -> of(report, line, zone, "GPU power", most, Units.decimal(most, 0) + " W");
            default -> {
                boolean onGpu = line.getMetric().startsWith("gpu");
                long bytes = Math.max(
                        (long) most, onGpu ? gpuBytes : requireNonNullElse(report.getMemoryRequestedBytes(), 0L));
                yield of(report, line, zone, onGpu ? "GPU memory" : "Memory", (double) bytes, Units.bytes(bytes));
            }
        };
    }

    private static Chart of(JobReport report, Timeline line, ZoneId zone, String title, double top, String topText) {
        List<List<Double>> parts = report.getTimelines().stream()
                .filter(part -> part.getMetric().equals("gpu_utilization")
                        && part.getMetric().equals(line.getMetric())
                        && part.getGpuUuid() != null)
                .map(part -> shares(part, top))
                .toList();
        return new Chart(
                title,
                topText,
                Units.time(line.getStart(), zone),
                Units.time(report.getEndedAt(), zone),
                shares(line, top),
                parts.size() > 1 && parts.size() <= MOST_PARTS ? parts : List.of(),
                List.of());
    }

    private static List<Double> shares(Timeline line, double top) {
        return line.getValues().stream()
                .map(value -> value == null ? Double.NaN : top > 0 ? Math.min(1, value / top) : 0)
                .toList();
    }

    /** An SVG path through the steps, in a box of 1000 by 100, broken where they are not known. */
    public static String path(List<Double> shares, boolean filled) {
        StringBuilder path = new StringBuilder();
        for (int step = 0; step < shares.size(); step++) {
            if (shares.get(step).isNaN()) {
                continue;
            }
            String height = Units.decimal(100 - 100 * shares.get(step), 1);
            if (step == 0 || shares.get(step - 1).isNaN()) {
                path.append('M').append(1000 * step / shares.size()).append(',').append(filled ? "100" : height);
            }
            path.append('V').append(height).append('H').append(1000 * (step + 1) / shares.size());
            if (filled && (step + 1 == shares.size() || shares.get(step + 1).isNaN())) {
                path.append("V100Z");
            }
        }
        return path.toString();
    }
}
