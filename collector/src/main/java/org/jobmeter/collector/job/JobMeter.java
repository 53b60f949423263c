package org.jobmeter.collector.job;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jobmeter.schemas.JobReading;
import org.jspecify.annotations.Nullable;

/** Folds the polls of one job's probe into its next reading. */
final class JobMeter {
    private static final long FASTEST_POLL_MS = 25;
    private static final Pattern CLAIMED_GPUS =
            Pattern.compile("(?:^|\0)SLURM_JOB_GPUS=(\\d{1,3}(?:,\\d{1,3}){0,63})\0");
    /** The environment is looked at only this long: a bridge has seen a longer job running. */
    private static final long CLAIM_MS = 2_000;

    final JobProbe probe;
    private final JobReading next = new JobReading();
    private final long foundMs;
    private long polledMs;
    private double memoryByteMs;
    private long memoryMs;
    private boolean wasPopulated;
    private boolean live;

    /** A job found at the collector's own start is not said to have started then. */
    JobMeter(String nodeJobId, JobProbe probe, long nowMs, boolean justStarted) {
        this.probe = probe;
        foundMs = nowMs;
        polledMs = nowMs;
        live = justStarted || !probe.pids().isEmpty();
        next.setNodeJobId(nodeJobId);
        next.setInstance(probe.instance());
        next.setStarted(justStarted);
        next.setClaimedGpus(List.of());
    }

    /** A young job is polled more often, so that a short one has a memory figure too. */
    long dueMs(long slowestPollMs) {
        return polledMs + Math.min(slowestPollMs, Math.max(FASTEST_POLL_MS, (polledMs - foundMs) / 10));
    }

    void poll(long nowMs) {
        Consumption usage = probe.read();
        next.setCpuMicroseconds(max(next.getCpuMicroseconds(), usage.cpuMicros()));
        next.setSystemCpuMicroseconds(max(next.getSystemCpuMicroseconds(), usage.systemCpuMicros()));
        next.setMemoryWithCachePeakBytes(max(next.getMemoryWithCachePeakBytes(), usage.withCachePeakBytes()));
        next.setOomKills(max(next.getOomKills(), usage.oomKills()));
        Long memory = usage.memoryBytes();
        if (memory != null) {
            long weightMs = Math.max(1, nowMs - polledMs);
            memoryByteMs += (double) memory * weightMs;
            memoryMs += weightMs;
        }
        next.setMemoryPeakBytes(
                max(next.getMemoryPeakBytes(), usage.spikeBytes() > 0 ? max(memory, usage.spikeBytes()) : memory));
        polledMs = nowMs;
    }

    /** Counts the processes, and notices when a cgroup empties or fills again. */
    void census(Path proc, long nowMs) {
        Set<Integer> pids = probe.pids();
        if (!pids.isEmpty()) {
            next.setProcesses(Math.max(pids.size(), requireNonNullElse(next.getProcesses(), 0)));
            next.setStarted(next.getStarted() || !live);
            live = true;
            wasPopulated = true;
        } else if (wasPopulated && probe instanceof Cgroup) {
            end();
        }
        if (wantsClaim(nowMs)) {
            pids.stream()
                    .sorted()
                    .limit(4)
                    .map(pid -> CLAIMED_GPUS.matcher(KernelFiles.text(proc.resolve(pid + "/environ"))))
                    .filter(Matcher::find)
                    .findFirst()
                    .ifPresent(claim ->
                            next.setClaimedGpus(Stream.of(claim.group(1).split(",", -1))
                                    .map(Integer::valueOf)
                                    .toList()));
        }
    }

    boolean wantsClaim(long nowMs) {
        return next.getClaimedGpus().isEmpty() && nowMs - foundMs < CLAIM_MS;
    }

    void end() {
        next.setEnded(next.getEnded() || live);
        live = false;
        wasPopulated = false;
    }

    boolean atEdge() {
        return next.getStarted() || next.getEnded();
    }

    /** Nothing for an empty cgroup that lingers. */
    Optional<JobReading> take() {
        next.setMemoryAverageBytes(memoryMs == 0 ? null : Math.round(memoryByteMs / memoryMs));
        Optional<JobReading> reading =
                live || atEdge() ? Optional.of(JobReading.newBuilder(next).build()) : Optional.empty();
        next.setStarted(false);
        next.setEnded(false);
        next.setMemoryPeakBytes(null);
        next.setProcesses(null);
        memoryByteMs = 0;
        memoryMs = 0;
        return reading;
    }

    private static @Nullable Long max(@Nullable Long a, @Nullable Long b) {
        if (a == null || b == null) {
            return a == null ? b : a;
        }
        return Math.max(a, b);
    }
}
