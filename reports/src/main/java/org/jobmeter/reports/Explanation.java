package org.jobmeter.reports;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jobmeter.schemas.EnergyEvidence;
import org.jobmeter.schemas.GpuUsage;
import org.jobmeter.schemas.HostUsage;
import org.jobmeter.schemas.JobReport;
import org.jobmeter.schemas.SchedulerTotals;
import org.jobmeter.schemas.Source;
import org.jobmeter.schemas.Units;
import org.jspecify.annotations.Nullable;

/** How each figure of a report came about, from the report and its revisions alone: the samples may have expired. */
public final class Explanation {
    private static final DateTimeFormatter EDGE = DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss.SSS", Locale.ROOT);

    private final JobReport report;
    private final ZoneId zone;
    private final Page page = new Page(false);

    private Explanation(JobReport report, ZoneId zone) {
        this.report = report;
        this.zone = zone;
    }

    public static String of(JobReport report, List<JobReport> revisions, ZoneId zone) {
        Explanation explanation = new Explanation(report, zone);
        explanation.page.blank().line("How the figures of run " + report.getRunId() + " came about");
        if (report.getStartedAt() != null) {
            explanation.windows();
            explanation.comparison();
            report.getGpus().forEach(explanation::gpu);
        }
        explanation.revisions(revisions);
        return explanation.page.toString();
    }

    private void windows() {
        page.blank()
                .line("  The scheduler's times: " + edge(report.getStartedAt()) + " to "
                        + (report.getEndedAt() == null ? "now" : edge(report.getEndedAt())) + " (" + zone + ")")
                .table(
                        "  ",
                        List.of("HOST", "CHARGED FROM", "FIXED BY", "CHARGED TO", "FIXED BY", ">COVERAGE"),
                        report.getHostUsage().stream()
                                .map(host -> List.of(
                                        host.getHost(),
                                        edge(host.getWindowStart()),
                                        Units.word(host.getStartMethod()),
                                        edge(host.getWindowEnd()),
                                        Units.word(host.getEndMethod()),
                                        Units.fraction(host.getCoverage())))
                                .toList());
    }

    private void comparison() {
        SchedulerTotals scheduler = requireNonNullElse(report.getSchedulerTotals(), new SchedulerTotals());
        Double hostsCpu = report.getHostUsage().stream()
                .map(HostUsage::getCpuSeconds)
                .filter(Objects::nonNull)
                .reduce(Double::sum)
                .orElse(null);
        boolean measuredMemory = report.getMemorySource() == Source.COLLECTOR;
        page.blank()
                .table(
                        "  ",
                        List.of("", ">MEASURED", ">SCHEDULER", ">REPORTED"),
                        List.of(
                                List.of(
                                        "CPU time (s)",
                                        Units.decimal(hostsCpu, 3),
                                        Units.decimal(scheduler.getCpuSeconds(), 3),
                                        Units.decimal(report.getCpuSeconds(), 3)),
                                List.of(
                                        "Peak memory (bytes)",
                                        Units.text(measuredMemory ? report.getMemoryPeakBytes() : null),
                                        Units.text(scheduler.getMemoryPeakBytes()),
                                        Units.text(report.getMemoryPeakBytes())),
                                List.of("  with page cache", Units.text(report.getMemoryWithCachePeakBytes()), "", ""),
                                List.of(
                                        "GPU energy (J)",
                                        Units.decimal(
                                                report.getCoverage() == null || report.getCoverage() == 0
                                                        ? null
                                                        : report.getGpuEnergyJoules(),
                                                3),
                                        Units.decimal(scheduler.getGpuEnergyJoules(), 3),
                                        Units.decimal(report.getGpuEnergyJoules(), 3))));
        if (report.getCpuEfficiency() != null && report.getEndedAt() != null) {
            page.line("  CPU efficiency = " + Units.decimal(report.getCpuSeconds(), 3) + " s / "
                    + Units.decimal(report.getCoreSeconds(), 3) + " core-seconds = "
                    + Units.fraction(report.getCpuEfficiency()));
        }
        if (report.getMemoryEfficiency() != null) {
            page.line("  Memory efficiency = " + report.getMemoryPeakBytes() + " / " + report.getMemoryRequestedBytes()
                    + " bytes = " + Units.fraction(report.getMemoryEfficiency()));
        }
    }

    private void gpu(GpuUsage gpu) {
        page.blank()
                .line("  GPU " + Units.text(gpu.getUuid())
                        + (gpu.getMigUuid() == null ? "" : ", instance " + gpu.getMigUuid())
                        + " on " + Units.text(gpu.getHost())
                        + (gpu.getSchedulerId() == null ? "" : ", the scheduler's number " + gpu.getSchedulerId())
                        + (gpu.getIdentifiedBy() == null ? "" : ", identified by " + Units.word(gpu.getIdentifiedBy())))
                .line("    Held " + Units.decimal(gpu.getSeconds(), 3) + " s at a mean share of "
                        + Units.decimal(gpu.getSeconds() == 0 ? null : gpu.getGpuHours() * 3600 / gpu.getSeconds(), 4)
                        + " = "
                        + Units.decimal(gpu.getGpuHours(), 6) + " GPU-hours");
        EnergyEvidence evidence = gpu.getEvidence();
        if (evidence != null && gpu.getEnergyJoules() != null) {
            board(evidence);
            if (evidence.getSharedSeconds() > 0) {
                sharing(evidence);
            }
            page.line("    Charged " + Units.decimal(gpu.getEnergyJoules(), 3) + " J");
        }
    }

    private void board(EnergyEvidence evidence) {
        Long start = evidence.getCounterStartMillijoules();
        Long end = evidence.getCounterEndMillijoules();
        if (start != null && end != null) {
            page.line("    Counter " + start + " mJ at the start and " + end + " mJ at the end"
                    + (evidence.getCounterResets() > 0
                            ? ", with " + Units.count(evidence.getCounterResets(), "reset") + " between"
                            : ": a difference of " + (end - start) + " mJ"));
        }
        page.line("    The board used " + evidence.getDeviceMillijoules() + " mJ in the "
                + Units.decimal(evidence.getKnownSeconds(), 3) + " s that are known and attributable"
                + (evidence.getFromPowerMillijoules() > 0
                        ? ", " + evidence.getFromPowerMillijoules() + " mJ of it by integrated power"
                        : ""));
    }

    private void sharing(EnergyEvidence evidence) {
        long alone = evidence.getDeviceMillijoules()
                - evidence.getSharedIdleMillijoules()
                - evidence.getSharedActiveMillijoules();
        page.line("    Split for " + Units.decimal(evidence.getSharedSeconds(), 3) + " s, of which "
                        + Units.decimal(evidence.getWeightedSeconds(), 3) + " s by measured activity; idle draw "
                        + Units.decimal(evidence.getIdleWatts(), 1) + " W")
                .table(
                        "      ",
                        List.of("", ">BOARD (mJ)", ">WEIGHT", ">THIS RUN (mJ)"),
                        List.of(
                                part("held alone", alone, alone),
                                part(
                                        "idle draw",
                                        evidence.getSharedIdleMillijoules(),
                                        evidence.getOwnIdleMillijoules()),
                                part(
                                        "above idle",
                                        evidence.getSharedActiveMillijoules(),
                                        evidence.getOwnActiveMillijoules())));
    }

    private static List<String> part(String name, long board, long own) {
        return List.of(
                name,
                Long.toString(board),
                board == 0 ? "" : Units.decimal((double) own / board, 4),
                Long.toString(own));
    }

    private void revisions(List<JobReport> revisions) {
        if (!revisions.isEmpty()) {
            page.blank()
                    .table(
                            "  ",
                            List.of(
                                    ">REVISION",
                                    "ISSUED",
                                    "COMPLETE",
                                    ">COVERAGE",
                                    ">CPU (s)",
                                    ">GPU-HOURS",
                                    ">GPU ENERGY (J)"),
                            revisions.stream()
                                    .map(revision -> List.of(
                                            (revision.getImported() ? "imported " : "") + revision.getRevision(),
                                            Units.time(revision.getIssuedAt(), zone),
                                            revision.getComplete() ? "yes" : "no",
                                            Units.fraction(revision.getCoverage()),
                                            Units.decimal(revision.getCpuSeconds(), 3),
                                            Units.decimal(revision.getGpuHours(), 6),
                                            Units.decimal(revision.getGpuEnergyJoules(), 3)))
                                    .toList());
        }
    }

    private String edge(@Nullable Instant time) {
        return Units.or(time, known -> EDGE.format(known.atZone(zone)));
    }
}
