package org.jobmeter.streams.run;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.DoubleStream;
import org.jobmeter.schemas.Timeline;
import org.jobmeter.schemas.state.Hold;
import org.jobmeter.schemas.state.Seat;
import org.jobmeter.schemas.state.Series;
import org.jobmeter.streams.measure.Steps;
import org.jspecify.annotations.Nullable;

/** A run's charts, in common steps. Those of the whole job are always there, and the others while they fit. */
final class Timelines {
    /** As JSON, which is their larger form. */
    private static final int BUDGET_BYTES = 250_000;

    private static final int BYTES_PER_VALUE = 14;
    private static final int BYTES_PER_TIMELINE = 160;
    private static final int FEWEST_POINTS = 16;

    private enum Metric {
        CPU_CORES(Steps.MEAN),
        MEMORY_BYTES(Steps.PEAK),
        GPU_UTILIZATION(Steps.MEAN),
        GPU_POWER_WATTS(Steps.MEAN),
        GPU_MEMORY_BYTES(Steps.PEAK);

        private final Steps steps;

        Metric(Steps steps) {
            this.steps = steps;
        }
    }

    private record Part(
            Metric metric, String host, @Nullable String gpuUuid, Series series) {}

    private final Instant start;
    private final List<Part> parts = new ArrayList<>();
    private final boolean oneHost;
    private final long finestMs;
    private final long spanMs;

    Timelines(Instant start, List<HostShare> hosts) {
        this.start = start;
        oneHost = hosts.size() == 1;
        for (HostShare host : hosts) {
            Hold hold = host.hold();
            if (hold != null) {
                parts.add(new Part(Metric.CPU_CORES, host.name(), null, hold.getCpuSeries()));
                parts.add(new Part(Metric.MEMORY_BYTES, host.name(), null, hold.getMemorySeries()));
                for (Seat seat : hold.getSeats()) {
                    String uuid = seat.getMig() == null
                            ? seat.getGpuUuid()
                            : seat.getMig().getUuid();
                    parts.add(new Part(Metric.GPU_UTILIZATION, host.name(), uuid, seat.getUtilizationSeries()));
                    parts.add(new Part(Metric.GPU_POWER_WATTS, host.name(), uuid, seat.getPowerSeries()));
                    parts.add(new Part(Metric.GPU_MEMORY_BYTES, host.name(), uuid, seat.getMemorySeries()));
                }
            }
        }
        parts.removeIf(part -> Steps.length(part.series()) == 0);
        finestMs = parts.stream()
                .mapToLong(part -> part.series().getStepMs())
                .max()
                .orElse(1000);
        spanMs = parts.stream()
                .mapToLong(part -> part.series().getStepMs() * Steps.length(part.series()))
                .max()
                .orElse(0);
    }

    /** The highest sum of the hosts' peaks within one step, so that peaks from different times are not added. */
    long memoryPeakBytes() {
        double[] sums = new double[points(finestMs)];
        for (Part part : of(Metric.MEMORY_BYTES)) {
            double[] values = values(part, finestMs);
            Arrays.setAll(sums, point -> sums[point] + (Double.isNaN(values[point]) ? 0 : values[point]));
        }
        return Math.round(DoubleStream.of(sums).max().orElse(0));
    }

    List<Timeline> all() {
        List<Timeline> timelines = new ArrayList<>();
        for (Metric metric : Metric.values()) {
            if (!of(metric).isEmpty()) {
                timelines.add(timeline(metric, null, null, finestMs, wholeJob(metric)));
            }
        }
        long leftBytes =
                BUDGET_BYTES - (long) timelines.size() * (BYTES_PER_TIMELINE + BYTES_PER_VALUE * points(finestMs));
        List<Part> details = parts.stream()
                .filter(part -> part.gpuUuid() != null || !oneHost)
                .toList();
        for (long stepMs = finestMs; stepMs == finestMs || points(stepMs) >= FEWEST_POINTS; stepMs *= 2) {
            if (bytes(details, stepMs) <= leftBytes) {
                for (Part part : details) {
                    timelines.add(timeline(part.metric(), part.host(), part.gpuUuid(), stepMs, values(part, stepMs)));
                }
                break;
            }
        }
        return timelines;
    }

    private long bytes(List<Part> details, long stepMs) {
        return details.stream()
                .mapToLong(part -> BYTES_PER_TIMELINE
                        + part.host().length()
                        + String.valueOf(part.gpuUuid()).length()
                        + (long) BYTES_PER_VALUE * points(stepMs))
                .sum();
    }

    /** The sum, or for utilization the mean. A step in which a part is unknown is unknown. */
    private double[] wholeJob(Metric metric) {
        List<Part> ofMetric = of(metric);
        double divisor = metric == Metric.GPU_UTILIZATION ? ofMetric.size() : 1;
        double[] sums = new double[points(finestMs)];
        for (Part part : ofMetric) {
            double[] values = values(part, finestMs);
            Arrays.setAll(sums, point -> sums[point] + values[point] / divisor);
        }
        return sums;
    }

    private List<Part> of(Metric metric) {
        return parts.stream().filter(part -> part.metric() == metric).toList();
    }

    private int points(long stepMs) {
        return (int) ((spanMs + stepMs - 1) / stepMs);
    }

    private double[] values(Part part, long stepMs) {
        return part.metric().steps.values(part.series(), stepMs, points(stepMs));
    }

    private Timeline timeline(
            Metric metric, @Nullable String host, @Nullable String gpuUuid, long stepMs, double[] values) {
        List<Float> known = new ArrayList<>();
        for (double value : values) {
            known.add(Double.isNaN(value) ? null : (float) (Math.rint(value * 100) / 100));
        }
        return new Timeline(metric.name().toLowerCase(Locale.ROOT), host, gpuUuid, start, stepMs / 1000, known);
    }
}
