package org.jobmeter.streams.finding;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.DoubleStream;
import org.jobmeter.schemas.Finding;
import org.jobmeter.schemas.GpuUsage;
import org.jobmeter.schemas.HostUsage;
import org.jobmeter.schemas.JobReport;
import org.jobmeter.schemas.JobState;
import org.jobmeter.schemas.Percentages;
import org.jobmeter.schemas.Request;
import org.jobmeter.schemas.RequestScope;
import org.jobmeter.schemas.Scheduler;
import org.jobmeter.schemas.Source;

/** A synthetic run of an hour that is well in every way, until a test changes it. */
final class Synthetic {
    static final long MIB = 1 << 20;
    static final long GIB = 1 << 30;

    final JobReport report;
    final Request request = Request.newBuilder()
            .setMemoryScope(RequestScope.SLOT)
            .setMemoryUnitBytes(MIB)
            .build();
    final HostUsage host = HostUsage.newBuilder().setHost("n1").setCoverage(1).build();

    Synthetic(Scheduler scheduler) {
        report = JobReport.newBuilder()
                .setRunId("c/1/1/1")
                .setCluster("c")
                .setJobId("1")
                .setIssuedAt(Instant.EPOCH)
                .setScheduler(scheduler)
                .setState(JobState.COMPLETED)
                .setHosts(List.of("n1"))
                .build();
        report.setRequest(request);
        report.setHostUsage(new ArrayList<>(List.of(host)));
        cpu(8, 7.5 * 3600, 3600).memory(12 * GIB, 16 * GIB);
    }

    Synthetic cpu(int cores, double cpuSeconds, double runSeconds) {
        request.setCores(cores);
        report.setCores(cores);
        report.setRunSeconds(runSeconds);
        report.setCpuSeconds(cpuSeconds);
        report.setCpuEfficiency(cpuSeconds / cores / runSeconds);
        host.setCores(cores);
        host.setCpuSeconds(cpuSeconds);
        return this;
    }

    Synthetic memory(long peak, long requested) {
        request.setMemoryBytes(requested);
        report.setMemoryRequestedBytes(requested);
        report.setMemoryPeakBytes(peak);
        report.setMemoryEfficiency((double) peak / requested);
        report.setMemorySource(Source.COLLECTOR);
        host.setMemoryPeakBytes(peak);
        return this;
    }

    /** One that works holds 20 GiB of its 80. */
    Synthetic gpus(double... percents) {
        report.setGpuCount(percents.length);
        request.setGpuScope(RequestScope.HOST);
        report.setGpus(DoubleStream.of(percents)
                .mapToObj(percent -> GpuUsage.newBuilder()
                        .setHost("n1")
                        .setUuid("GPU-a")
                        .setSeconds(3600)
                        .setGpuHours(1)
                        .setCoverage(1.0)
                        .setUtilization(new Percentages(percent, percent, percent))
                        .setMemoryPeakBytes(percent == 0 ? 0 : 20 * GIB)
                        .setMemoryTotalBytes(80 * GIB)
                        .build())
                .toList());
        return this;
    }

    Synthetic with(Consumer<Synthetic> change) {
        change.accept(this);
        return this;
    }

    GpuUsage gpu() {
        return report.getGpus().get(0);
    }

    List<Finding> findings() {
        return Findings.of(report, Defaults.THRESHOLDS);
    }

    List<String> codes() {
        return findings().stream().map(Finding::getCode).toList();
    }

    List<String> lines() {
        return findings().stream()
                .flatMap(finding -> finding.getDirectives().stream())
                .distinct()
                .toList();
    }
}
