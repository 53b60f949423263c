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

    /** With many jobs each is polled less often, so that the cost stays level. */
    private static final long FASTEST_MS_PER_JOB = 5;

    private static final long SLOWEST_MS_PER_JOB = 100;
    private static final Pattern CLAIMED_GPUS =
            Pattern.compile("(?:^|\0)SLURM_JOB_GPUS=(\\d{1,3}(?:,\\d{1,3}){0,63})\0");
    /** The environment is looked at only this long: a bridge has seen a longer job running. */
    private static final long CLAIM_MS = 2_000;

    /** Threads are surveyed at most once in so long for each job on the node, and for each thread of this one. */
    private static final long SURVEY_MS_PER_JOB = 300;

    private static final long SURVEY_MS_PER_THREAD = 20;
    private static final long CENSUS_MS_PER_JOB = 500;

    /** Counting walks a job's cgroups, so in a job that is no longer young it is done this seldom. */
    private static final long SURVEY_MS = 59_000;

    /** The kernel keeps a cgroup's counters and its peak, so it needs fewer polls than processes do. */
    private static final int CGROUP_POLLS_APART = 2;

    final JobProbe probe;
    private final RunQueue runQueue;
    private JobReading next = new JobReading();
    private final long foundMs;
    private final boolean seenToStart;
    private long polledMs;
    private long countedMs;
    private long nextSurveyMs;
    private boolean hasPressure;
    private @Nullable Integer processes;
    private @Nullable Integer threads;
    private double memoryByteMs;
    private long memoryMs;
    private boolean wasPopulated;
    private boolean live;

    /** A job found at the collector's own start is not said to have started then. */
    JobMeter(String nodeJobId, JobProbe probe, long nowMs, boolean justStarted) {
        this.probe = probe;
        runQueue = new RunQueue(nowMs, justStarted);
        foundMs = nowMs;
        seenToStart = justStarted;
        polledMs = nowMs;
        live = justStarted || !probe.pids().isEmpty();
        next.setNodeJobId(nodeJobId);
        next.setInstance(probe.instance());
        next.setStarted(justStarted);
        next.setClaimedGpus(List.of());
    }

    /** A young job is polled more often, so that a short one has a memory figure too. */
    long dueMs(long pollMs, int jobs) {
        long slowestMs =
                Math.max(pollMs * (probe instanceof Cgroup ? CGROUP_POLLS_APART : 1), SLOWEST_MS_PER_JOB * jobs);
        return polledMs
                + Math.min(
                        slowestMs,
                        Math.max(Math.max(FASTEST_POLL_MS, FASTEST_MS_PER_JOB * jobs), ageMs(polledMs) / 10));
    }

    private long ageMs(long atMs) {
        return seenToStart ? atMs - foundMs : Long.MAX_VALUE;
    }

    void poll(long nowMs) {
        Consumption usage = probe.read();
        next.setCpuMicroseconds(max(next.getCpuMicroseconds(), usage.cpuMicros()));
        next.setSystemCpuMicroseconds(max(next.getSystemCpuMicroseconds(), usage.systemCpuMicros()));
        next.setMemoryWithCachePeakBytes(max(next.getMemoryWithCachePeakBytes(), usage.withCachePeakBytes()));
        next.setOomKills(max(next.getOomKills(), usage.oomKills()));
        next.setCacheBytes(max(next.getCacheBytes(), usage.cacheBytes()));
        next.setSwapBytes(max(next.getSwapBytes(), usage.swapBytes()));
        hasPressure |= usage.pressureMicros() != null;
        next.setCpuWaitMicroseconds(max(
                next.getCpuWaitMicroseconds(),
                hasPressure || usage.cpuMicros() == null
                        ? usage.pressureMicros()
                        : runQueue.upTo(nowMs, usage.cpuMicros())));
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

    /** Counts the threads and sees how long they wait, as seldom as keeps the cost level for a node of so many jobs. */
    void surveyIfDue(Path proc, long nowMs, int jobs) {
        if (nowMs < nextSurveyMs) {
            return;
        }
        Set<Integer> found = probe.threads();
        if (!hasPressure) {
            runQueue.survey(proc, found);
        }
        threads = found.isEmpty() ? null : found.size();
        if (threads != null) {
            next.setThreads(Math.max(threads, requireNonNullElse(next.getThreads(), 0)));
        }
        long youngMs = Math.min(SURVEY_MS, ageMs(nowMs) / 2);
        nextSurveyMs = nowMs + Math.max(youngMs, jobs * (SURVEY_MS_PER_JOB + SURVEY_MS_PER_THREAD * found.size()));
    }

    boolean isCensusDue(long nowMs, int jobs) {

        return !(probe instanceof Cgroup)
                || processes == null
                || nowMs - countedMs >= Math.min(ageMs(countedMs) / 2, Math.max(SURVEY_MS, jobs * CENSUS_MS_PER_JOB));
    }

    /** Counts the processes, and notices when a cgroup empties or fills again. */
    void census(Path proc, long nowMs) {
        Set<Integer> pids = probe.pids();
        processes = pids.isEmpty() ? null : pids.size();
        countedMs = nowMs;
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
        next.setProcesses(next.getProcesses() == null ? processes : next.getProcesses());
        next.setThreads(next.getThreads() == null ? threads : next.getThreads());
        Optional<JobReading> reading = live || atEdge() ? Optional.of(next) : Optional.empty();
        next = carriedOver(next);
        memoryByteMs = 0;
        memoryMs = 0;
        return reading;
    }

    /** What counts from the job's start, and not from the last reading. */
    private static JobReading carriedOver(JobReading last) {
        JobReading reading = new JobReading();
        reading.setNodeJobId(last.getNodeJobId());
        reading.setInstance(last.getInstance());
        reading.setClaimedGpus(last.getClaimedGpus());
        reading.setCpuMicroseconds(last.getCpuMicroseconds());
        reading.setSystemCpuMicroseconds(last.getSystemCpuMicroseconds());
        reading.setCpuWaitMicroseconds(last.getCpuWaitMicroseconds());
        reading.setMemoryWithCachePeakBytes(last.getMemoryWithCachePeakBytes());
        reading.setOomKills(last.getOomKills());
        return reading;
    }

    private static @Nullable Long max(@Nullable Long a, @Nullable Long b) {
        if (a == null || b == null) {
            return a == null ? b : a;
        }
        return Math.max(a, b);
    }
}
