package org.jobmeter.reports;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.BiConsumer;
import org.jobmeter.schemas.Amounts;
import org.jobmeter.schemas.GpuUsage;
import org.jobmeter.schemas.JobReport;
import org.jobmeter.schemas.Scheduler;
import org.jobmeter.schemas.Source;
import org.jobmeter.schemas.Units;
import org.jspecify.annotations.Nullable;

/** The page of one run. */
public final class ReportSheet {
    private static final int MOST_HOSTS_NAMED = 8;

    private ReportSheet() {}

    public static Sheet of(JobReport report, Style style) {
        boolean ran = report.getStartedAt() != null || report.getRunSeconds() != null;
        List<Sheet.Table> tables = new ArrayList<>();
        if (report.getHostUsage().size() > 1) {
            tables.add(hosts(report));
        }
        if (!report.getGpus().isEmpty()) {
            tables.add(gpus(report));
        }
        return new Sheet(
                "Job " + report.getJobId() + (report.getJobName() == null ? "" : " (" + report.getJobName() + ")")
                        + ": " + report.getState()
                        + (report.getExitCode() == null ? "" : ", exit code " + report.getExitCode()),
                owner(report) + (report.getAttempt() > 1 ? ", attempt " + report.getAttempt() : ""),
                Judgement.verdict(report),
                report.getFindings().stream().map(Judgement::advice).toList(),
                Judgement.script(report),
                ran ? meters(report) : List.of(),
                facts(report, ran, style),
                Chart.of(report, style.zone()),
                tables,
                report.getCaveats().stream()
                        .map(caveat -> (caveat.getHost() == null ? "" : caveat.getHost() + ": ") + caveat.getDetail())
                        .toList());
    }

    static String owner(JobReport report) {
        StringJoiner owner = new StringJoiner(", ");
        Optional.ofNullable(report.getUser()).ifPresent(user -> owner.add("user " + user));
        Optional.ofNullable(report.getProject()).ifPresent(project -> owner.add("project " + project));
        Optional.ofNullable(report.getQueue()).ifPresent(queue -> owner.add("queue " + queue));
        return owner.add("cluster " + report.getCluster()).toString();
    }

    private static List<Sheet.Meter> meters(JobReport report) {
        List<Sheet.Meter> meters = new ArrayList<>();
        if (!report.getGpus().isEmpty()) {
            meters.add(new Sheet.Meter(
                    "GPU",
                    Amounts.ratio(report.getGpuUtilization(), 100),
                    0,
                    Judgement.tone(report, "GPU_"),
                    Units.or(report.getGpuUtilization(), percent -> Units.percent(percent) + " of the time at work")));
        }
        meters.add(new Sheet.Meter(
                "CPU",
                report.getCpuEfficiency(),
                0,
                Judgement.tone(report, "CPU_"),
                Units.or(
                        report.getCpuSeconds(),
                        seconds -> share(report.getCpuEfficiency(), Units.count(report.getCores(), "core"))
                                + Units.duration(seconds) + " of CPU time")));
        meters.add(new Sheet.Meter(
                "Memory",
                report.getMemoryEfficiency(),
                0,
                Judgement.tone(report, "MEMORY_"),
                Units.or(report.getMemoryPeakBytes(), peak -> memory(report))));
        Long limit = report.getRequest().getTimeLimitSeconds();
        Double used = Amounts.ratio(report.getRunSeconds(), limit);
        if (used != null) {
            meters.add(new Sheet.Meter(
                    "Time",
                    used,
                    0,
                    Judgement.tone(report, "TIME_"),
                    Units.fraction(used) + " of " + Units.duration(Amounts.ratio(limit, 1))));
        }
        return meters;
    }

    private static String share(@Nullable Double fraction, String whole) {
        return fraction == null ? "" : Units.fraction(fraction) + " of " + whole + ": ";
    }

    private static String memory(JobReport report) {
        return share(report.getMemoryEfficiency(), Units.bytes(report.getMemoryRequestedBytes()))
                + "peak " + Units.bytes(report.getMemoryPeakBytes())
                + (report.getMemoryAverageBytes() == null
                        ? ""
                        : ", mean " + Units.bytes(report.getMemoryAverageBytes()))
                + (report.getMemorySource() == Source.SCHEDULER ? " (the scheduler's figure)" : "");
    }

    private static List<Sheet.Fact> facts(JobReport report, boolean ran, Style style) {
        List<Sheet.Fact> facts = new ArrayList<>();
        BiConsumer<String, String> add = (label, text) -> facts.add(new Sheet.Fact(label, text));
        if (report.getSubmittedAt() != null && report.getScheduler() != Scheduler.LOCAL) {
            add.accept(
                    "Submitted",
                    Units.time(report.getSubmittedAt(), style.zone()) + ", waited "
                            + Units.duration(report.getWaitSeconds()));
        }
        Optional.ofNullable(report.getReason()).ifPresent(reason -> add.accept("Reason", reason));
        if (!ran) {
            return facts;
        }
        double suspended = requireNonNullElse(report.getSuspendedSeconds(), 0.0);
        add.accept(
                "Started",
                Units.time(report.getStartedAt(), style.zone()) + ", ran " + Units.duration(report.getRunSeconds())
                        + (suspended > 0 ? ", suspended " + Units.duration(suspended) : ""));
        List<String> hosts = report.getHosts();
        String where = hosts.size() > MOST_HOSTS_NAMED ? Units.count(hosts.size(), "host") : String.join(", ", hosts);
        add.accept(
                "Allocated",
                Units.count(report.getCores(), "core")
                        + (report.getGpus().isEmpty()
                                ? ""
                                : " and "
                                        + Units.count(
                                                requireNonNullElse(
                                                        report.getGpuCount(),
                                                        report.getGpus().size()),
                                                "GPU"))
                        + (hosts.isEmpty() ? "" : " on " + where));
        if (!report.getGpus().isEmpty()) {
            Double known = report.getGpuEnergyCoverage();
            add.accept(
                    "GPU-hours",
                    Units.decimal(report.getGpuHours(), 4)
                            + (report.getIdleGpuHours() == null
                                    ? ""
                                    : ", of which " + Units.decimal(report.getIdleGpuHours(), 4) + " idle"));
            add.accept(
                    "GPU energy",
                    Units.or(
                            report.getGpuEnergyJoules(),
                            joules -> Units.energy(joules) + " (boards only)"
                                    + (known != null && known < 0.9995
                                            ? ", known for " + Units.fraction(known) + " of the GPU time"
                                            : "")));
            facts.addAll(style.facts(style.prices().bill(report)));
        }
        String standing = report.getRevision() == 0
                ? "so far"
                : (report.getComplete() ? "complete" : "not complete") + ", revision " + report.getRevision();
        add.accept("Coverage", Units.fraction(report.getCoverage()) + " (" + standing + ")");
        return facts;
    }

    private static Sheet.Table hosts(JobReport report) {
        return new Sheet.Table(
                List.of("HOST", ">CORES", ">CPU TIME", ">CPU WAIT", ">MEMORY PEAK", ">THREADS", ">COVERAGE"),
                report.getHostUsage().stream()
                        .map(host -> List.of(
                                host.getHost(),
                                Units.text(host.getCores()),
                                Units.duration(host.getCpuSeconds()),
                                Units.duration(host.getCpuWaitSeconds()),
                                Units.bytes(host.getMemoryPeakBytes()),
                                Units.text(host.getThreads()),
                                Units.fraction(host.getCoverage())))
                        .toList());
    }

    private static Sheet.Table gpus(JobReport report) {
        double most = report.getGpus().stream()
                .mapToDouble(gpu -> requireNonNullElse(gpu.getEnergyJoules(), 0.0))
                .max()
                .orElse(0);
        return new Sheet.Table(
                List.of("HOST", "GPU", "MODEL", ">HELD", ">USE", ">SMS", ">MEMORY PEAK", ">ENERGY", "METHOD"),
                report.getGpus().stream().map(gpu -> row(gpu, most)).toList());
    }

    private static List<String> row(GpuUsage gpu, double mostJoules) {
        String uuid = gpu.getMigUuid() == null ? gpu.getUuid() : gpu.getMigUuid();
        return List.of(
                Units.text(gpu.getHost()),
                uuid == null
                        ? Units.text(gpu.getSchedulerId())
                        : uuid.substring(0, Math.min(uuid.length(), "GPU-12345678".length())),
                Units.text(gpu.getModel()).replaceFirst("^NVIDIA ", ""),
                Units.duration(gpu.getSeconds()),
                Units.or(gpu.getUtilization(), utilization -> Units.percent(utilization.getAvg())),
                Units.or(gpu.getSmActive(), active -> Units.percent(active.getAvg())),
                Units.bytes(gpu.getMemoryPeakBytes()),
                Units.energy(gpu.getEnergyJoules(), mostJoules),
                gpu.getEnergyMethod() == null
                        ? ""
                        : Units.word(gpu.getEnergyMethod()) + (gpu.getEnergyEstimated() ? ", split (estimate)" : ""));
    }
}
