package org.jobmeter.reports;

import static java.util.Objects.requireNonNullElse;

import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jobmeter.schemas.Amounts;
import org.jobmeter.schemas.Finding;
import org.jobmeter.schemas.GpuUsage;
import org.jobmeter.schemas.JobReport;
import org.jobmeter.schemas.Units;
import org.jspecify.annotations.Nullable;

/** Runs as a table, a line each: in general, or with the columns of bstat for CPU, memory or GPUs. */
public enum JobList {
    GENERAL(
            "JOB",
            "USER",
            "NAME",
            "STATE",
            "STARTED",
            ">RUN TIME",
            ">CORES",
            ">CPU",
            ">MEMORY",
            ">GPUS",
            ">GPU USE",
            ">GPU ENERGY",
            "FINDINGS"),
    CPU("JOBID", "USER", "QUEUE", "JOB_NAME", ">NALLOC", ">ELAPSED", ">EFFIC"),
    MEMORY("JOBID", "USER", "QUEUE", "JOB_NAME", ">NALLOC", ">MEM", ">MAX", ">AVG", ">LIM"),
    GPU(
            "JOBID",
            "USER",
            "QUEUE",
            "JOB_NAME",
            ">NALLOC",
            ">ELAPSED",
            ">NGPUS",
            ">EFFIC",
            ">GPU_MEM",
            ">GPU_HOURS",
            ">IDLE_HOURS",
            ">KWH");

    private static final int LONGEST_NAME = 24;

    private final String headings;

    JobList(String... headings) {
        this.headings = String.join(",", headings);
    }

    public String text(List<JobReport> reports, ZoneId zone) {
        Sheet.Table table = table(reports, zone);
        return new Page(false).table("", table.headings(), table.rows()).toString();
    }

    Sheet.Table table(List<JobReport> reports, ZoneId zone) {
        return new Sheet.Table(
                List.of(headings.split(",", -1)),
                reports.stream().map(report -> row(report, zone)).toList());
    }

    private List<String> row(JobReport report, ZoneId zone) {
        String name = Page.shortened(requireNonNullElse(report.getJobName(), "-"), LONGEST_NAME);
        List<String> row = new ArrayList<>(List.of(report.getJobId(), requireNonNullElse(report.getUser(), "-")));
        row.addAll(
                this == GENERAL
                        ? List.of(name)
                        : List.of(
                                requireNonNullElse(report.getQueue(), "-"),
                                name,
                                Objects.toString(report.getCores(), "-")));
        row.addAll(
                switch (this) {
                    case GENERAL ->
                        Units.dashes(
                                report.getState().name(),
                                Units.time(report.getStartedAt(), zone),
                                Units.duration(report.getRunSeconds()),
                                Units.text(report.getCores()),
                                Units.fraction(report.getCpuEfficiency()),
                                Units.bytes(report.getMemoryPeakBytes()),
                                Units.text(report.getGpuCount()),
                                Units.percent(report.getGpuUtilization()),
                                Units.energy(report.getGpuEnergyJoules()),
                                findings(report));
                    case CPU ->
                        Units.dashes(elapsed(report), Units.decimal(Amounts.ratio(report.getCpuEfficiency(), 0.01), 2));
                    case MEMORY ->
                        Units.dashes(
                                size(report.getRevision() == 0 ? report.getMemoryLastBytes() : null),
                                size(report.getMemoryPeakBytes()),
                                size(report.getMemoryAverageBytes()),
                                size(report.getMemoryRequestedBytes()));
                    case GPU ->
                        Units.dashes(
                                elapsed(report),
                                Units.text(report.getGpuCount()),
                                Units.decimal(report.getGpuUtilization(), 2),
                                size(report.getGpus().stream()
                                        .map(GpuUsage::getMemoryPeakBytes)
                                        .filter(Objects::nonNull)
                                        .max(Long::compare)
                                        .orElse(null)),
                                Units.decimal(report.getGpuHours(), 2),
                                Units.decimal(report.getIdleGpuHours(), 2),
                                Units.decimal(Amounts.ratio(report.getGpuEnergyJoules(), 3.6e6), 3));
                });
        return row;
    }

    private static String findings(JobReport report) {
        List<Finding> findings = report.getFindings();
        return findings.isEmpty()
                ? ""
                : findings.get(0).getCode() + (findings.size() > 1 ? " +" + (findings.size() - 1) : "");
    }

    private static String elapsed(JobReport report) {
        return Units.or(report.getRunSeconds(), Units::clock);
    }

    /** As bstat has it: 804.0M, 160.0G. */
    private static String size(@Nullable Long bytes) {
        return Units.bytes(bytes).replaceFirst(" (.)i?B?", "$1");
    }
}
