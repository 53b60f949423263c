package org.jobmeter.streams.finding;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.Set;
import org.jobmeter.schemas.GpuUsage;
import org.jobmeter.schemas.HostUsage;
import org.jobmeter.schemas.JobReport;
import org.jobmeter.schemas.JobState;
import org.jobmeter.schemas.Percentages;
import org.jobmeter.schemas.Request;
import org.jobmeter.schemas.Scheduler;
import org.jobmeter.schemas.SchedulerTotals;
import org.jobmeter.schemas.Source;
import org.jspecify.annotations.Nullable;

/** A report as the rules see it: only the figures for which there is evidence enough. */
record Case(JobReport report, Thresholds limits) {
    private static final Set<JobState> LIVE = EnumSet.of(JobState.PENDING, JobState.RUNNING, JobState.SUSPENDED);
    private static final double HOUR = 3600;

    /** Percent. A GPU that the driver only polls or scrubs shows up to about so much. */
    static final double AT_REST = 1;

    private static final double BLIP = 10;

    boolean isLive() {
        return LIVE.contains(report.getState());
    }

    double seconds() {
        return requireNonNull(report.getRunSeconds());
    }

    Request request() {
        return report.getRequest();
    }

    boolean isLongEnough() {
        return seconds() >= limits.shortestRun().toSeconds();
    }

    /** Somebody chose its size. A command that is run with no scheduler just has the machine. */
    boolean isScheduled() {
        return report.getScheduler() == Scheduler.SLURM || report.getScheduler() == Scheduler.LSF;
    }

    boolean isCompleted() {
        return report.getState() == JobState.COMPLETED;
    }

    /** A job that broke off early may not have come to its real work, so it shows nothing of what it needs. */
    boolean showsItsNeeds() {
        if (isCompleted() || isLive() || report.getState() == JobState.TIMEOUT) {
            return isLongEnough();
        }
        Long limit = request().getTimeLimitSeconds();
        double early = limit == null ? HOUR : Math.min(0.75 * limit, Math.max(HOUR, Math.min(limit / 4.0, 4 * HOUR)));
        return isLongEnough() && seconds() >= early;
    }

    boolean isCovered(HostUsage host) {
        return host.getCoverage() >= limits.coverage();
    }

    boolean isCovered() {
        return !report.getHostUsage().isEmpty()
                && report.getHostUsage().stream().allMatch(this::isCovered);
    }

    /** The mean number of busy cores, from the scheduler's total or from hosts that were all measured. */
    OptionalDouble busyCores() {
        SchedulerTotals totals = report.getSchedulerTotals();
        boolean known = isCovered() || (totals != null && totals.getCpuSeconds() != null);
        return known && report.getCpuEfficiency() != null && report.getCores() != null
                ? OptionalDouble.of(requireNonNull(report.getCpuSeconds()) / seconds())
                : OptionalDouble.empty();
    }

    /** The highest step of the run's chart, where it has a whole one. */
    OptionalDouble mostBusyCores() {
        return report.getTimelines().stream()
                .filter(line -> isCovered()
                        && line.getHost() == null
                        && line.getMetric().equals("cpu_cores"))
                .flatMap(line -> line.getValues().stream())
                .filter(Objects::nonNull)
                .mapToDouble(Float::doubleValue)
                .max();
    }

    /** All the run's GPUs, or none if the use of one is not known or they may not be the ones that it ran on. */
    List<GpuUsage> measuredGpus() {
        boolean known = report.getGpus().stream()
                        .allMatch(gpu ->
                                use(gpu) != null && requireNonNullElse(gpu.getCoverage(), 1.0) >= limits.coverage())
                && report.getCaveats().stream()
                        .noneMatch(caveat -> caveat.getCode().equals("GPU_MISMATCH"));
        return known ? report.getGpus() : List.of();
    }

    /** A MIG instance has no utilization, and its SM activity stands in. */
    private static @Nullable Percentages use(GpuUsage gpu) {
        return gpu.getMigUuid() == null ? gpu.getUtilization() : gpu.getSmActive();
    }

    static double percent(GpuUsage measured) {
        return requireNonNull(use(measured)).getAvg();
    }

    static double meanPercent(List<GpuUsage> measured) {
        return measured.stream().mapToDouble(Case::percent).average().orElseThrow();
    }

    static boolean isUnused(GpuUsage measured) {
        return percent(measured) < AT_REST
                && requireNonNullElse(requireNonNull(use(measured)).getMax(), 0.0) < BLIP;
    }

    /** Never used, or in a live run, at rest for a long while now. */
    boolean isIdle(GpuUsage measured) {
        return isUnused(measured)
                || (isLive()
                        && requireNonNullElse(measured.getIdleTailSeconds(), 0.0)
                                >= limits.idleTime().toSeconds());
    }

    /** Its cores may be there to feed its GPUs. That is taken to be so unless the GPUs are known to be little used. */
    boolean mayKeepGpusBusy() {
        List<GpuUsage> gpus = measuredGpus();
        return !report.getGpus().isEmpty()
                && (gpus.isEmpty()
                        || gpus.stream()
                                .anyMatch(gpu -> percent(gpu)
                                        >= (gpu.getMigUuid() == null ? 100 * limits.gpuUtilization() : AT_REST)));
    }

    /** The share of the time in which threads waited for a CPU, on the host where it was highest. */
    OptionalDouble waiting() {
        return report.getHostUsage().stream()
                .filter(host -> isCovered(host) && host.getCpuWaitSeconds() != null)
                .mapToDouble(host -> Math.min(1, requireNonNull(host.getCpuWaitSeconds()) / seconds()))
                .max();
    }

    /**
     * What the fullest host must have room for: the job's own peak with what it had in swap, and of the kernel's
     * peak all that page cache does not explain. The scheduler's peak is for all hosts, and may all have been on one.
     */
    OptionalLong neededHostBytes() {
        if (report.getMemorySource() != Source.COLLECTOR) {
            Long peak = report.getMemoryPeakBytes();
            return peak == null || peak == 0 ? OptionalLong.empty() : OptionalLong.of(peak);
        }
        return report.getHostUsage().stream()
                .mapToLong(host -> orZero(host.getSwapPeakBytes())
                        + Math.max(
                                orZero(host.getMemoryPeakBytes()),
                                orZero(host.getMemoryWithCachePeakBytes()) - orZero(host.getCachePeakBytes())))
                .max();
    }

    private static long orZero(@Nullable Long bytes) {
        return requireNonNullElse(bytes, 0L);
    }

    long withHeadroom(long bytes) {
        return Math.round(bytes * (1 + limits.headroom()));
    }
}
