package org.jobmeter.reports;

import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jobmeter.schemas.JobReport;

/** Runs as a table of text, a line each. */
public final class JobList {
    private static final int LONGEST_NAME = 24;

    private JobList() {}

    public static String of(List<JobReport> reports, ZoneId zone) {
        return new Page()
                .table(
                        "",
                        List.of(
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
                                ">GPU ENERGY"),
                        reports.stream().map(report -> row(report, zone)).toList())
                .toString();
    }

    private static List<String> row(JobReport report, ZoneId zone) {
        String name = Units.text(report.getJobName());
        return Stream.of(
                        Units.text(report.getUser()),
                        name.length() > LONGEST_NAME ? name.substring(0, LONGEST_NAME - 3) + "..." : name,
                        report.getState().name(),
                        Units.time(report.getStartedAt(), zone),
                        Units.duration(report.getRunSeconds()),
                        Units.text(report.getCores()),
                        Units.fraction(report.getCpuEfficiency()),
                        Units.bytes(report.getMemoryPeakBytes()),
                        Units.text(report.getGpuCount()),
                        Units.percent(report.getGpuUtilization()),
                        Units.energy(report.getGpuEnergyJoules()))
                .map(cell -> cell.equals(Units.UNKNOWN) ? "-" : cell)
                .collect(Collectors.toCollection(() -> new ArrayList<>(List.of(report.getJobId()))));
    }
}
