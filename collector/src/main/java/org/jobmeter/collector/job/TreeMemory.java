package org.jobmeter.collector.job;

import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The memory of a set of processes without page cache, with each shared page counted once. */
final class TreeMemory {
    private static final long KIB = 1024;
    /** Finding shared pages walks the page tables, so it may take one part of the time in this many. */
    private static final long WALK_BUDGET = 100;

    private static final long FREE_WALK_NANOS = 5_000_000;

    /**
     * The memory at one poll.
     *
     * @param now null if it was not measured this time
     * @param spike the highest peak of any one process
     */
    record Bytes(@Nullable Long now, long spike, @Nullable Long swap) {}

    private final Path proc;
    private Map<Integer, Long> peakKib = Map.of();
    private long nextWalkNanos = System.nanoTime();

    TreeMemory(Path proc) {
        this.proc = proc;
    }

    Bytes read(Set<Integer> pids) {
        Map<Integer, Long> residentKib = new HashMap<>();
        Map<Integer, Long> peaks = new HashMap<>();
        long spikeKib = 0;
        long swapKib = 0;
        for (int pid : pids) {
            String status = KernelFiles.text(proc.resolve(pid + "/status"));
            Long anonymous = KernelFiles.value(status, "RssAnon:");
            if (anonymous != null) {
                residentKib.put(pid, anonymous + KernelFiles.valueOrZero(status, "RssShmem:"));
                long peak = KernelFiles.valueOrZero(status, "VmHWM:");
                peaks.put(pid, peak);
                swapKib += KernelFiles.valueOrZero(status, "VmSwap:");
                if (peak > peakKib.getOrDefault(pid, 0L)) {
                    spikeKib = Math.max(spikeKib, peak - KernelFiles.valueOrZero(status, "RssFile:"));
                }
            }
        }
        peakKib = peaks;
        return residentKib.isEmpty()
                ? new Bytes(null, 0, null)
                : new Bytes(proportional(residentKib), spikeKib * KIB, swapKib * KIB);
    }

    private @Nullable Long proportional(Map<Integer, Long> residentKib) {
        long sum = residentKib.values().stream().mapToLong(Long::longValue).sum();
        if (Collections.max(residentKib.values()) >= 0.98 * sum) {
            return sum * KIB;
        }
        long began = System.nanoTime();
        if (began - nextWalkNanos < 0) {
            return null;
        }
        long kib = 0;
        for (Map.Entry<Integer, Long> process : residentKib.entrySet()) {
            String rollup = KernelFiles.text(proc.resolve(process.getKey() + "/smaps_rollup"));
            Long anonymous = KernelFiles.value(rollup, "Pss_Anon:");
            kib += anonymous == null ? process.getValue() : anonymous + KernelFiles.valueOrZero(rollup, "Pss_Shmem:");
        }
        nextWalkNanos = began + (System.nanoTime() - began - FREE_WALK_NANOS) * WALK_BUDGET;
        return kib * KIB;
    }
}
