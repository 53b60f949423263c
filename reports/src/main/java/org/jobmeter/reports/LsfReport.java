package org.jobmeter.reports;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jobmeter.schemas.Amounts;
import org.jobmeter.schemas.GpuUsage;
import org.jobmeter.schemas.HostUsage;
import org.jobmeter.schemas.JobReport;
import org.jobmeter.schemas.JobState;
import org.jobmeter.schemas.Percentages;
import org.jobmeter.schemas.SchedulerTotals;
import org.jobmeter.schemas.Units;
import org.jspecify.annotations.Nullable;

/** A run in LSF's own layouts, for scripts that read them: bjobs -l -gpu, and a job report's summary. Unknown is a dash. */
public final class LsfReport {
    private static final String BLOCK = " ".repeat(21);

    private LsfReport() {}

    public static String of(JobReport report) {
        Page page = new Page(false)
                .line("Job <%s>, User <%s>, Project <%s>, Status <%s>, Queue <%s>"
                        .formatted(
                                report.getJobId(),
                                field(report.getUser()),
                                field(report.getProject()),
                                status(report.getState()),
                                field(report.getQueue())));
        for (HostUsage host : report.getHostUsage()) {
            Double seconds = report.getHostUsage().size() == 1 ? report.getCpuSeconds() : host.getCpuSeconds();
            page.line(BLOCK + "HOST: " + host.getHost() + "; CPU_TIME: " + figure(seconds, 0, " seconds"));
            List<GpuUsage> gpus = report.getGpus().stream()
                    .filter(gpu -> host.getHost().equals(gpu.getHost()))
                    .toList();
            IntStream.range(0, gpus.size()).forEach(place -> gpu(page, gpus.get(place), place));
        }
        if (report.getGpuEnergyJoules() != null) {
            page.blank().line("GPU Energy Consumed: " + Units.decimal(report.getGpuEnergyJoules(), 6) + " Joules");
        }
        summary(page.blank().line("Resource usage summary:").blank(), report);
        return page.toString();
    }

    private static String field(@Nullable String text) {
        return requireNonNullElse(text, "-").replace('>', ' ');
    }

    private static String status(JobState state) {
        return switch (state) {
            case PENDING -> "PEND";
            case RUNNING -> "RUN";
            case SUSPENDED -> "SSUSP";
            case COMPLETED -> "DONE";
            case UNKNOWN -> "UNKWN";
            default -> "EXIT";
        };
    }

    private static void gpu(Page page, GpuUsage gpu, int place) {
        String indent = BLOCK + " ".repeat(7);
        page.line(BLOCK + "   GPU ID: " + requireNonNullElse(gpu.getSchedulerId(), place))
                .line(indent + "Total Execution Time: " + figure(gpu.getSeconds(), 0, " seconds"))
                .line(indent + "Energy Consumed: " + figure(gpu.getEnergyJoules(), 0, " Joules"))
                .line(indent + "SM Utilization (%): " + percentages(gpu.getUtilization()))
                .line(indent + "Memory Utilization (%): " + percentages(gpu.getMemoryUtilization()))
                .line(indent + "Max GPU Memory Used: " + figure(gpu.getMemoryPeakBytes(), 0, " bytes"));
    }

    private static String percentages(@Nullable Percentages share) {
        return share == null
                ? "Avg -, Max -, Min -"
                : "Avg " + figure(share.getAvg(), 0, "") + ", Max " + figure(share.getMax(), 0, "") + ", Min "
                        + figure(share.getMin(), 0, "");
    }

    private static void summary(Page page, JobReport report) {
        SchedulerTotals totals = requireNonNullElse(report.getSchedulerTotals(), new SchedulerTotals());
        Double peak = megabytes(report.getMemoryPeakBytes());
        Double requested = megabytes(report.getMemoryRequestedBytes());
        Instant submitted = report.getSubmittedAt();
        Instant ended = report.getEndedAt();
        BiConsumer<String, String> row =
                (name, value) -> page.line(String.format(Locale.ROOT, "    %-45s%s", name + " :", value));
        row.accept("CPU time", figure(report.getCpuSeconds(), 2, " sec."));
        row.accept("Max Memory", figure(peak, 0, " MB"));
        row.accept("Average Memory", figure(megabytes(report.getMemoryAverageBytes()), 2, " MB"));
        row.accept("Total Requested Memory", figure(requested, 2, " MB"));
        row.accept(
                "Delta Memory",
                figure(peak == null || requested == null ? null : requested - (double) Math.round(peak), 2, " MB"));
        row.accept(
                "Max Swap",
                figure(megabytes(ofHosts(report, HostUsage::getSwapPeakBytes, totals.getSwapPeakBytes())), 0, " MB"));
        row.accept("Max Processes", figure(ofHosts(report, HostUsage::getProcesses, totals.getProcesses()), 0, ""));
        row.accept("Max Threads", figure(ofHosts(report, HostUsage::getThreads, totals.getThreads()), 0, ""));
        row.accept("Run time", figure(report.getRunSeconds(), 0, " sec."));
        row.accept(
                "Turnaround time",
                figure(
                        submitted == null || ended == null
                                ? null
                                : Duration.between(submitted, ended).toSeconds(),
                        0,
                        " sec."));
    }

    /** The sum of the hosts' figures, or else the scheduler's. */
    private static @Nullable Number ofHosts(
            JobReport report, Function<HostUsage, @Nullable Number> figure, @Nullable Number scheduler) {
        return report.getHostUsage().stream()
                .map(figure)
                .filter(Objects::nonNull)
                .reduce((sum, more) -> sum.longValue() + more.longValue())
                .orElse(scheduler);
    }

    private static @Nullable Double megabytes(@Nullable Number bytes) {
        return Amounts.ratio(bytes, 1 << 20);
    }

    private static String figure(@Nullable Number amount, int places, String unit) {
        return amount == null ? "-" : Units.decimal(amount.doubleValue(), places) + unit;
    }
}
