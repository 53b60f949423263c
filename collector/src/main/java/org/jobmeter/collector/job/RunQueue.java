package org.jobmeter.collector.job;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A job's waiting for CPUs where the kernel keeps no pressure figure for it, from its threads' run-queue delays.
 *
 * <p>Pressure is the share of time in which a busy CPU had a thread waiting. The same follows from the delays: with
 * the threads waiting w seconds for each second that they run, it is w times the busy share of the time, and at most
 * all of it. Threads that live between two surveys are taken to wait as the others do.
 */
final class RunQueue {
    /** More are not read: the ratio of so many is that of all. */
    private static final int MOST_THREADS = 4096;

    private record Times(long runningNanos, long waitingNanos) {}

    private Map<Integer, Times> last = Map.of();
    private @Nullable Double waitPerRun;
    private long chargedMs;
    private @Nullable Long chargedCpuMicros;
    private long waitMicros;

    /** The counters of a job that was seen to start count from nothing. */
    RunQueue(long nowMs, boolean justStarted) {
        chargedMs = nowMs;
        chargedCpuMicros = justStarted ? Long.valueOf(0) : null;
    }

    void survey(Path proc, Set<Integer> threads) {
        Map<Integer, Times> now = new HashMap<>();
        long running = 0;
        long waiting = 0;
        for (int thread : threads) {
            String[] fields =
                    KernelFiles.text(proc.resolve(thread + "/schedstat")).split(" ", -1);
            if (fields.length == 3) {
                Times times = new Times(Long.parseLong(fields[0]), Long.parseLong(fields[1]));
                Times before = last.getOrDefault(thread, new Times(0, 0));
                running += Math.max(0, times.runningNanos() - before.runningNanos());
                waiting += Math.max(0, times.waitingNanos() - before.waitingNanos());
                now.put(thread, times);
            }
            if (now.size() == MOST_THREADS) {
                break;
            }
        }
        last = now;
        if (running > 0) {
            waitPerRun = (double) waiting / running;
        }
    }

    /** The waiting so far, in microseconds; null if the kernel does not tell. */
    @Nullable
    Long upTo(long nowMs, long cpuMicros) {
        if (chargedCpuMicros != null && waitPerRun == null) {
            return null;
        }
        long elapsedMicros = (nowMs - chargedMs) * 1000;
        if (chargedCpuMicros != null && waitPerRun != null) {
            long busyMicros = Math.max(0, Math.min(elapsedMicros, cpuMicros - chargedCpuMicros));
            waitMicros += Math.min(elapsedMicros, Math.round(waitPerRun * busyMicros));
        }
        chargedMs = nowMs;
        chargedCpuMicros = cpuMicros;
        return waitPerRun == null ? null : waitMicros;
    }
}
