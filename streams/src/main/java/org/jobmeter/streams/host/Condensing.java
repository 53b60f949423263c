package org.jobmeter.streams.host;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jobmeter.schemas.Amounts;
import org.jobmeter.schemas.Gauge;
import org.jobmeter.schemas.GpuHealth;
import org.jobmeter.schemas.GpuProfile;
import org.jobmeter.schemas.GpuReading;
import org.jobmeter.schemas.GpuUse;
import org.jobmeter.schemas.JobReading;
import org.jobmeter.schemas.NodeSample;
import org.jobmeter.schemas.Reading;
import org.jspecify.annotations.Nullable;

/**
 * Merges a sample's readings between which nothing happened, so that reading a node every second costs the accounting
 * no more than reading it every ten. Counters, peaks and time-weighted means come out the same.
 *
 * <p>Nothing happened if the same jobs were there, none at an edge, and the same processes on the GPUs, and no counter
 * fell. Where the node shows no job, a run may have edges that only its scheduler knows, so every reading of a GPU in
 * use is kept for interpolating them.
 */
public final class Condensing {
    private static final long LONGEST_MS = 10_500;

    private final List<Reading> group = new ArrayList<>();
    private final List<Long> weightsMs = new ArrayList<>();
    private long spanMs;

    private Condensing() {}

    /** Changes the sample in place, and returns whether it did. The time is that of the host's reading before it. */
    public static boolean apply(NodeSample sample, long previousMs) {
        List<Reading> readings = sample.getReadings();
        if (readings.size() == 1) {
            return false;
        }
        Condensing open = new Condensing();
        List<Reading> condensed = new ArrayList<>();
        long beforeMs = previousMs;
        for (Reading reading : readings) {
            long ms = reading.getAtMs() - beforeMs;
            boolean gap = Interval.isGap(ms, sample);
            if (!open.group.isEmpty() && (gap || open.spanMs + ms > LONGEST_MS || !continues(open.last(), reading))) {
                condensed.add(open.merged());
            }
            open.group.add(reading);
            open.weightsMs.add(ms);
            open.spanMs += gap ? LONGEST_MS : ms;
            beforeMs = reading.getAtMs();
        }
        condensed.add(open.merged());
        sample.setReadings(condensed);
        return condensed.size() < readings.size();
    }

    private Reading last() {
        return group.get(group.size() - 1);
    }

    private static boolean continues(Reading before, Reading now) {
        if (before.getJobs().size() != now.getJobs().size()
                || before.getGpus().size() != now.getGpus().size()) {
            return false;
        }
        for (int i = 0; i < now.getJobs().size(); i++) {
            if (!continues(before.getJobs().get(i), now.getJobs().get(i))) {
                return false;
            }
        }
        for (int i = 0; i < now.getGpus().size(); i++) {
            GpuReading gpu = now.getGpus().get(i);
            if (!continues(before.getGpus().get(i), gpu)
                    || (now.getJobs().isEmpty() && !List.of().equals(gpu.getUses()))) {
                return false;
            }
        }
        return true;
    }

    private static boolean continues(JobReading before, JobReading now) {
        return before.getNodeJobId().equals(now.getNodeJobId())
                && before.getInstance() == now.getInstance()
                && !(before.getStarted() || before.getEnded() || now.getStarted() || now.getEnded())
                && rises(before.getCpuMicroseconds(), now.getCpuMicroseconds());
    }

    private static boolean continues(GpuReading before, GpuReading now) {
        return before.getGpu() == now.getGpu()
                && rises(before.getEnergyMillijoules(), now.getEnergyMillijoules())
                && (before.getPowerWatts() == null) == (now.getPowerWatts() == null)
                && (before.getUtilization() == null) == (now.getUtilization() == null)
                && now.getMigInstances().isEmpty()
                && before.getMigInstances().isEmpty()
                && sameUsers(before.getUses(), now.getUses())
                && sameErrors(before.getHealth(), now.getHealth());
    }

    private static boolean rises(@Nullable Long before, @Nullable Long now) {
        if (before == null || now == null) {
            return before == null && now == null;
        }
        return now >= before;
    }

    private static boolean sameUsers(@Nullable List<GpuUse> before, @Nullable List<GpuUse> now) {
        if (before == null || now == null || before.size() != now.size()) {
            return before == null && now == null;
        }
        for (int i = 0; i < now.size(); i++) {
            if (!Objects.equals(before.get(i).getNodeJobId(), now.get(i).getNodeJobId())
                    || (before.get(i).getUtilization() == null) != (now.get(i).getUtilization() == null)) {
                return false;
            }
        }
        return true;
    }

    private static boolean sameErrors(@Nullable GpuHealth before, @Nullable GpuHealth now) {
        if (before == null || now == null) {
            return before == null && now == null;
        }
        return before.getXids().isEmpty()
                && before.getLost() == now.getLost()
                && Objects.equals(before.getEccCorrected(), now.getEccCorrected())
                && Objects.equals(before.getEccUncorrected(), now.getEccUncorrected());
    }

    /** The last reading has the counters, and takes in the others' gauges. */
    private Reading merged() {
        Reading merged = last();
        long doneMs = weightsMs.get(group.size() - 1);
        for (int next = 0; next < group.size() - 1; next++) {
            doneMs += weightsMs.get(next);
            double share = (double) weightsMs.get(next) / doneMs;
            Reading other = group.get(next);
            for (int i = 0; i < other.getGpus().size(); i++) {
                absorb(merged.getGpus().get(i), other.getGpus().get(i), share);
            }
            for (int i = 0; i < other.getJobs().size(); i++) {
                absorb(merged.getJobs().get(i), other.getJobs().get(i), share);
            }
        }
        merged.setMerged(group.size());
        group.clear();
        weightsMs.clear();
        spanMs = 0;
        return merged;
    }

    private static void absorb(GpuReading sum, GpuReading more, double share) {
        sum.setPowerWatts(mean(sum.getPowerWatts(), more.getPowerWatts(), share));
        sum.setUtilization(mean(sum.getUtilization(), more.getUtilization(), share));
        sum.setMemoryUtilization(mean(sum.getMemoryUtilization(), more.getMemoryUtilization(), share));
        sum.setSmActive(mean(sum.getSmActive(), more.getSmActive(), share));
        sum.setMemoryUsedBytes(Amounts.max(sum.getMemoryUsedBytes(), more.getMemoryUsedBytes()));
        List<GpuUse> uses = requireNonNullElse(sum.getUses(), List.of());
        for (int i = 0; i < uses.size(); i++) {
            GpuUse other = requireNonNull(more.getUses()).get(i);
            uses.get(i).setMemoryBytes(Amounts.max(uses.get(i).getMemoryBytes(), other.getMemoryBytes()));
            uses.get(i).setUtilization(mean(uses.get(i).getUtilization(), other.getUtilization(), share));
        }
        sum.setProfile(mean(sum.getProfile(), more.getProfile(), share));
        GpuHealth health = sum.getHealth();
        GpuHealth other = more.getHealth();
        if (health != null && other != null) {
            health.setTemperatureCelsius(Amounts.max(health.getTemperatureCelsius(), other.getTemperatureCelsius()));
            health.setSlowedPercent(mean(health.getSlowedPercent(), other.getSlowedPercent(), share));
            if (other.getThrottleReasons() != null) {
                health.setThrottleReasons(
                        other.getThrottleReasons() | requireNonNullElse(health.getThrottleReasons(), 0L));
            }
        }
    }

    private static void absorb(JobReading sum, JobReading more, double share) {
        Long mean = sum.getMemoryAverageBytes();
        Long other = more.getMemoryAverageBytes();
        sum.setMemoryAverageBytes(
                mean == null || other == null
                        ? Amounts.max(mean, other)
                        : Long.valueOf(mean + Math.round((other - mean) * share)));
        sum.setMemoryPeakBytes(Amounts.max(sum.getMemoryPeakBytes(), more.getMemoryPeakBytes()));
        sum.setCacheBytes(Amounts.max(sum.getCacheBytes(), more.getCacheBytes()));
        sum.setSwapBytes(Amounts.max(sum.getSwapBytes(), more.getSwapBytes()));
        sum.setProcesses(Amounts.max(sum.getProcesses(), more.getProcesses()));
        sum.setThreads(Amounts.max(sum.getThreads(), more.getThreads()));
    }

    private static @Nullable GpuProfile mean(@Nullable GpuProfile sum, @Nullable GpuProfile more, double share) {
        if (sum == null || more == null) {
            return sum == null ? more : sum;
        }
        return new GpuProfile(
                mean(sum.getSmOccupancy(), more.getSmOccupancy(), share),
                mean(sum.getTensorActive(), more.getTensorActive(), share),
                mean(sum.getDramActive(), more.getDramActive(), share),
                mean(sum.getPcieSentBytesPerSecond(), more.getPcieSentBytesPerSecond(), share),
                mean(sum.getPcieReceivedBytesPerSecond(), more.getPcieReceivedBytesPerSecond(), share),
                mean(sum.getNvlinkSentBytesPerSecond(), more.getNvlinkSentBytesPerSecond(), share),
                mean(sum.getNvlinkReceivedBytesPerSecond(), more.getNvlinkReceivedBytesPerSecond(), share));
    }

    private static @Nullable Gauge mean(@Nullable Gauge sum, @Nullable Gauge more, double share) {
        if (sum == null || more == null) {
            return sum == null ? more : sum;
        }
        sum.setAvg((float) (sum.getAvg() + (more.getAvg() - sum.getAvg()) * share));
        sum.setMax(Math.max(sum.getMax(), more.getMax()));
        sum.setMin(Math.min(sum.getMin(), more.getMin()));
        return sum;
    }

    private static @Nullable Float mean(@Nullable Float sum, @Nullable Float more, double share) {
        return sum == null || more == null
                ? Amounts.max(sum, more)
                : Float.valueOf((float) (sum + (more - sum) * share));
    }
}
