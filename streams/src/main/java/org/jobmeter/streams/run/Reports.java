package org.jobmeter.streams.run;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jobmeter.schemas.Amounts;
import org.jobmeter.schemas.HostName;
import org.jobmeter.schemas.Job;
import org.jobmeter.schemas.JobReport;
import org.jobmeter.schemas.JobState;
import org.jobmeter.schemas.Outcome;
import org.jobmeter.schemas.SchedulerTotals;
import org.jobmeter.schemas.state.Hold;
import org.jobmeter.schemas.state.Run;
import org.jobmeter.streams.finding.Findings;
import org.jobmeter.streams.finding.Thresholds;
import org.jspecify.annotations.Nullable;

/** Makes a run's report from what its scheduler has said and what its hosts have measured. */
public final class Reports {
    private Reports() {}

    /**
     * The report, with no revision and no time of issue yet.
     *
     * @param progressMs the bridge's progress, which is the present for a live run with no samples
     */
    public static JobReport of(Run run, List<Hold> holds, long progressMs, Thresholds thresholds) {
        JobReport report = described(run);
        Instant start = run.getJob().getStartedAt();
        Long endedMs = endedMs(run, holds);
        long presentMs = Math.max(
                run.getToldMs(),
                holds.stream().mapToLong(HostShare::throughMs).max().orElse(run.getImported() ? 0 : progressMs));
        long untilMs = requireNonNullElse(endedMs, presentMs);
        report.setEndedAt(endedMs == null ? null : Instant.ofEpochMilli(endedMs));
        Instant submitted = run.getJob().getSubmittedAt();
        SchedulerTotals totals = report.getSchedulerTotals();
        Double runSeconds = start == null && totals != null ? totals.getRunSeconds() : null;
        if (submitted != null && untilMs > 0 && runSeconds == null) {
            long waitMs = (start == null ? untilMs : start.toEpochMilli()) - submitted.toEpochMilli();
            report.setWaitSeconds(Math.max(0, waitMs) / 1000.0);
        }
        if (start != null) {
            measure(report, new Allocation(run, start.toEpochMilli(), Math.max(start.toEpochMilli(), untilMs)), holds);
        } else if (runSeconds != null) { // A file gave the run's length and not its times.
            measure(report, new Allocation(run, 0, Math.round(runSeconds * 1000)), List.of());
            report.getHostUsage().forEach(host -> {
                host.setWindowStart(null);
                host.setWindowEnd(null);
            });
        }
        if (run.getImported() && endedMs == null && start != null && untilMs == start.toEpochMilli()) {
            // The file shows it running, and not for how long.
            report.setRunSeconds(null);
            report.setCoreSeconds(null);
            report.setGpuHours(null);
        }
        if (untilMs == 0) {
            report.setEndedAt(null);
        }
        report.setFindings(Findings.of(report, thresholds));
        return report;
    }

    private static @Nullable Long endedMs(Run run, List<Hold> holds) {
        Long onHosts = null;
        for (Hold hold : holds) {
            onHosts = hold.getClosed()
                    ? Amounts.max(onHosts, requireNonNull(hold.getEnd()).getAtMs())
                    : onHosts;
        }
        return run.getEndInferred() && onHosts != null ? onHosts : run.getEndedMs();
    }

    private static JobReport described(Run run) {
        Job job = run.getJob();
        Outcome outcome = run.getOutcome();
        JobState live = job.getStartedAt() == null ? JobState.PENDING : JobState.RUNNING;
        JobState unfinished = run.getEndedMs() == null ? live : JobState.UNKNOWN;
        return JobReport.newBuilder()
                .setRunId(run.getRunId())
                .setCluster(job.getCluster())
                .setJobId(job.getJobId())
                .setAttempt(job.getAttempt())
                .setComplete(Runs.isComplete(run))
                .setIssuedAt(Instant.EPOCH)
                .setImported(run.getImported())
                .setScheduler(job.getScheduler())
                .setArrayId(job.getArrayId())
                .setUser(job.getUser())
                .setGroup(job.getGroup())
                .setProject(job.getProject())
                .setQueue(job.getQueue())
                .setApplication(job.getApplication())
                .setJobName(job.getJobName())
                .setState(outcome == null ? unfinished : outcome.getState())
                .setReason(run.getReason())
                .setSubmittedAt(job.getSubmittedAt())
                .setStartedAt(job.getStartedAt())
                .setExitCode(outcome == null ? null : outcome.getExitCode())
                .setMemoryRequestedBytes(job.getRequest().getMemoryBytes())
                .setRequest(job.getRequest())
                .setSchedulerTotals(outcome == null ? null : outcome.getTotals())
                .build();
    }

    private static void measure(JobReport report, Allocation allocation, List<Hold> holds) {
        boolean live = report.getEndedAt() == null;
        Map<String, Hold> byHost = new HashMap<>();
        holds.forEach(hold -> byHost.put(HostName.shortName(hold.getHost()), hold));
        List<HostShare> hosts = new ArrayList<>();
        Allocation.hosts(allocation.run())
                .forEach((name, host) -> hosts.add(HostShare.of(host, byHost.get(name), allocation.span(name), live)));

        if (live && allocation.isSuspended()) {
            report.setState(JobState.SUSPENDED);
        }
        report.setRunSeconds(allocation.runSeconds());
        report.setSuspendedSeconds(allocation.suspendedSeconds());
        report.setHosts(hosts.stream().map(HostShare::name).toList());
        report.setHostUsage(hosts.stream().map(HostShare::usage).toList());
        report.setCoverage(requireNonNullElse(
                Amounts.ratio(
                        hosts.stream().mapToLong(HostShare::coveredMs).sum(),
                        hosts.stream().mapToLong(HostShare::windowMs).sum()),
                hosts.stream().anyMatch(HostShare::hasSamples) ? 1.0 : 0.0));
        Timelines timelines = new Timelines(Instant.ofEpochMilli(allocation.startMs()), hosts);
        CpuAndMemory.fill(report, allocation, hosts, timelines);
        GpuFigures.fill(report, allocation, hosts);
        report.setCaveats(Caveats.of(allocation.run(), hosts));
        report.setTimelines(live ? List.of() : timelines.all());
    }
}
