package org.jobmeter.streams.host;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jobmeter.schemas.Amounts;
import org.jobmeter.schemas.JobReading;
import org.jobmeter.schemas.state.Baseline;
import org.jobmeter.schemas.state.Hold;
import org.jobmeter.schemas.state.HostState;
import org.jobmeter.streams.measure.Steps;
import org.jobmeter.streams.measure.Tallies;
import org.jspecify.annotations.Nullable;

/** Charges the CPU time and memory in a reading to the holds of the jobs in it. */
final class JobCharge {
    private JobCharge() {}

    /** The holds are those that the interval touches, in order of their start. */
    static void apply(HostState host, Interval interval, List<Hold> holds) {
        Map<String, Baseline> baselines = new TreeMap<>();
        if (!interval.rebooted()) {
            host.getBaselines().forEach(last -> baselines.put(last.getCounters().getNodeJobId(), last));
        }
        Set<String> present = new HashSet<>();
        holds.forEach(hold -> present.add(hold.getNodeJobId()));
        for (JobReading job : interval.end().reading().getJobs()) {
            present.add(job.getNodeJobId());
            Hold hold = owner(job, interval, holds);
            if (hold == null) {
                continue;
            }

            addMemory(hold, job, interval);
            if (job.getCpuMicroseconds() != null) {
                addCounters(hold, job, baselines.get(job.getNodeJobId()), interval.toMs());
                baselines.put(job.getNodeJobId(), new Baseline(interval.toMs(), job));
            }
        }
        baselines.keySet().retainAll(present);
        host.setBaselines(List.copyOf(baselines.values()));
    }

    /** Two runs of a requeued job can meet in one interval: an end is the earlier one's, all else the later's. */
    private static @Nullable Hold owner(JobReading job, Interval interval, List<Hold> holds) {
        Hold owner = null;
        for (Hold hold : holds) {
            boolean startedAfterEnd = job.getStarted() && Holds.toMs(hold) < interval.toMs();
            if (job.getNodeJobId().equals(hold.getNodeJobId()) && !startedAfterEnd) {
                if (job.getEnded() && Holds.toMs(hold) == interval.toMs()) {
                    return hold;
                }
                owner = hold;
            }
        }
        return owner;
    }

    private static void addCounters(Hold hold, JobReading job, @Nullable Baseline baseline, long atMs) {
        long cpuMicros = requireNonNull(job.getCpuMicroseconds());
        boolean continues = baseline != null
                && baseline.getCounters().getInstance() == job.getInstance()
                && requireNonNull(baseline.getCounters().getCpuMicroseconds()) <= cpuMicros;
        JobReading before = continues && baseline != null ? baseline.getCounters() : new JobReading();
        long usedMicros = cpuMicros - requireNonNullElse(before.getCpuMicroseconds(), 0L);
        hold.setCpuMicroseconds(Amounts.plus(hold.getCpuMicroseconds(), usedMicros));
        hold.setSystemCpuMicroseconds(grown(
                hold.getSystemCpuMicroseconds(), before.getSystemCpuMicroseconds(), job.getSystemCpuMicroseconds()));
        hold.setCpuWaitMicroseconds(
                grown(hold.getCpuWaitMicroseconds(), before.getCpuWaitMicroseconds(), job.getCpuWaitMicroseconds()));
        hold.setOomKills(grown(hold.getOomKills(), before.getOomKills(), job.getOomKills()));
        if (!job.getStarted()) {
            long sinceMs = baseline == null ? hold.getStart().getScheduledMs() : baseline.getAtMs();
            long untilMs = Math.min(atMs, Holds.toMs(hold));
            long originMs = hold.getRunStartedMs();
            if (untilMs > sinceMs) {
                double cores = usedMicros / 1000.0 / (untilMs - sinceMs);
                Steps.MEAN.add(hold.getCpuSeries(), sinceMs - originMs, untilMs - originMs, cores);
            }
        }
    }

    private static @Nullable Long grown(@Nullable Long total, @Nullable Long before, @Nullable Long now) {
        return now == null ? total : Amounts.plus(total, Math.max(0, now - requireNonNullElse(before, 0L)));
    }

    private static void addMemory(Hold hold, JobReading job, Interval interval) {
        hold.setMemoryPeakBytes(Amounts.max(hold.getMemoryPeakBytes(), job.getMemoryPeakBytes()));
        hold.setMemoryWithCachePeakBytes(
                Amounts.max(hold.getMemoryWithCachePeakBytes(), job.getMemoryWithCachePeakBytes()));
        hold.setCachePeakBytes(Amounts.max(hold.getCachePeakBytes(), job.getCacheBytes()));
        hold.setSwapPeakBytes(Amounts.max(hold.getSwapPeakBytes(), job.getSwapBytes()));
        hold.setProcesses(Amounts.max(hold.getProcesses(), job.getProcesses()));
        hold.setThreads(Amounts.max(hold.getThreads(), job.getThreads()));
        long toMs = Math.min(interval.toMs(), Holds.toMs(hold));
        long fromMs = interval.isGap() || job.getStarted() ? toMs : Math.max(interval.fromMs(), Holds.fromMs(hold));
        if (job.getMemoryAverageBytes() != null) {
            hold.setMemoryLastBytes(job.getMemoryAverageBytes());
            Tallies.add(hold.getMemory(), (double) job.getMemoryAverageBytes(), toMs - fromMs);
        }
        if (job.getMemoryPeakBytes() != null) {
            long originMs = hold.getRunStartedMs();
            Steps.PEAK.add(
                    hold.getMemorySeries(), fromMs - originMs, toMs - originMs, (double) job.getMemoryPeakBytes());
        }
    }
}
