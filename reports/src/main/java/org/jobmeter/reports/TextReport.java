package org.jobmeter.reports;

import static java.util.Objects.requireNonNullElse;

import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import org.jobmeter.schemas.GpuUsage;
import org.jobmeter.schemas.JobReport;
import org.jobmeter.schemas.Scheduler;
import org.jobmeter.schemas.Source;

/** One run's report as a page of text. */
public final class TextReport {
    private static final int MOST_HOSTS_NAMED = 8;

    private TextReport() {}

    public static String of(JobReport report, ZoneId zone) {
        Page page = new Page()
                .line("Job " + report.getJobId() + (report.getJobName() == null ? "" : " (" + report.getJobName() + ")")
                        + ": " + report.getState()
                        + (report.getExitCode() == null ? "" : ", exit code " + report.getExitCode()));
        describe(report, zone, page);
        if (report.getStartedAt() != null || report.getRunSeconds() != null) {
            measure(report, page);
            hosts(report, page);
            gpus(report, page);
        }
        if (!report.getCaveats().isEmpty()) {
            page.blank();
            report.getCaveats()
                    .forEach(caveat -> page.line("  Note: " + (caveat.getHost() == null ? "" : caveat.getHost() + ": ")
                            + caveat.getDetail()));
        }
        return page.toString();
    }

    private static void describe(JobReport report, ZoneId zone, Page page) {
        List<String> owner = new ArrayList<>();
        Optional.ofNullable(report.getUser()).ifPresent(user -> owner.add("user " + user));
        Optional.ofNullable(report.getProject()).ifPresent(project -> owner.add("project " + project));
        Optional.ofNullable(report.getQueue()).ifPresent(queue -> owner.add("queue " + queue));
        owner.add("cluster " + report.getCluster());
        if (report.getAttempt() > 1) {
            owner.add("attempt " + report.getAttempt());
        }
        page.line("  " + String.join(", ", owner)).blank();
        if (report.getSubmittedAt() != null && report.getScheduler() != Scheduler.LOCAL) {
            page.field(
                    "Submitted",
                    Units.time(report.getSubmittedAt(), zone) + ", waited " + Units.duration(report.getWaitSeconds()));
        }
        if (report.getReason() != null) {
            page.field("Reason", report.getReason());
        }
        if (report.getStartedAt() != null || report.getRunSeconds() != null) {
            Long limit = report.getRequest().getTimeLimitSeconds();
            double suspended = requireNonNullElse(report.getSuspendedSeconds(), 0.0);
            page.field(
                    "Started",
                    Units.time(report.getStartedAt(), zone) + ", ran " + Units.duration(report.getRunSeconds())
                            + (limit == null ? "" : " of " + Units.duration(limit.doubleValue()) + " allowed")
                            + (suspended > 0 ? ", suspended " + Units.duration(suspended) : ""));
        }
    }

    private static void measure(JobReport report, Page page) {
        List<String> hosts = report.getHosts();
        String where = hosts.size() > MOST_HOSTS_NAMED ? Units.count(hosts.size(), "host") : String.join(", ", hosts);
        page.field(
                "Allocated",
                Units.count(report.getCores(), "core") + " and " + Units.count(report.getGpuCount(), "GPU")
                        + (hosts.isEmpty() ? "" : " on " + where));
        page.field(
                "CPU",
                Units.or(
                        report.getCpuSeconds(),
                        seconds ->
                                Units.duration(seconds) + ", efficiency " + Units.fraction(report.getCpuEfficiency())));
        page.field("Memory", memory(report));
        if (!report.getGpus().isEmpty()) {
            Double known = report.getGpuEnergyCoverage();
            page.field(
                    "GPU energy",
                    Units.or(
                            report.getGpuEnergyJoules(),
                            joules -> Units.energy(joules) + " (boards only)"
                                    + (known != null && known < 0.9995
                                            ? ", known for " + Units.fraction(known) + " of the GPU time"
                                            : "")));
            page.field(
                    "GPU-hours",
                    Units.decimal(report.getGpuHours(), 4) + ", utilization "
                            + Units.percent(report.getGpuUtilization()));
        }
        String standing = report.getRevision() == 0
                ? "so far"
                : (report.getComplete() ? "complete" : "not complete") + ", revision " + report.getRevision();
        page.field("Coverage", Units.fraction(report.getCoverage()) + " (" + standing + ")");
    }

    private static String memory(JobReport report) {
        StringJoiner text = new StringJoiner(", ");
        text.add("peak " + Units.bytes(report.getMemoryPeakBytes())
                + (report.getMemorySource() == Source.SCHEDULER ? " (the scheduler's figure)" : ""));
        if (report.getMemoryAverageBytes() != null) {
            text.add("mean " + Units.bytes(report.getMemoryAverageBytes()));
        }
        if (report.getMemoryRequestedBytes() != null) {
            text.add("requested " + Units.bytes(report.getMemoryRequestedBytes()));
            text.add("efficiency " + Units.fraction(report.getMemoryEfficiency()));
        }
        return text.toString();
    }

    private static void hosts(JobReport report, Page page) {
        if (report.getHostUsage().size() > 1) {
            page.blank()
                    .table(
                            "  ",
                            List.of("HOST", ">CORES", ">CPU TIME", ">MEMORY PEAK", ">COVERAGE"),
                            report.getHostUsage().stream()
                                    .map(host -> List.of(
                                            host.getHost(),
                                            Units.text(host.getCores()),
                                            Units.duration(host.getCpuSeconds()),
                                            Units.bytes(host.getMemoryPeakBytes()),
                                            Units.fraction(host.getCoverage())))
                                    .toList());
        }
    }

    private static void gpus(JobReport report, Page page) {
        if (!report.getGpus().isEmpty()) {
            page.blank()
                    .table(
                            "  ",
                            List.of(
                                    "HOST",
                                    "GPU",
                                    "MODEL",
                                    ">HELD",
                                    ">UTILIZATION",
                                    ">MEMORY PEAK",
                                    ">ENERGY",
                                    "METHOD"),
                            report.getGpus().stream().map(TextReport::row).toList());
        }
    }

    private static List<String> row(GpuUsage gpu) {
        String uuid = gpu.getMigUuid() == null ? gpu.getUuid() : gpu.getMigUuid();
        return List.of(
                Units.text(gpu.getHost()),
                uuid == null
                        ? Units.text(gpu.getSchedulerId())
                        : uuid.substring(0, Math.min(uuid.length(), "GPU-12345678".length())),
                Units.text(gpu.getModel()),
                Units.duration(gpu.getSeconds()),
                Units.or(gpu.getUtilization(), utilization -> Units.percent(utilization.getAvg())),
                Units.bytes(gpu.getMemoryPeakBytes()),
                Units.energy(gpu.getEnergyJoules()),
                gpu.getEnergyMethod() == null
                        ? ""
                        : Units.word(gpu.getEnergyMethod()) + (gpu.getEnergyEstimated() ? ", split (estimate)" : ""));
    }
}
