package org.jobmeter.collector.job;

import org.jspecify.annotations.Nullable;

/**
 * What a job has used at one poll. Null means that the kernel does not tell.
 *
 * @param memoryBytes without page cache, shared memory included
 * @param spikeBytes how high that must have risen since the last poll, where the kernel's own peak shows it
 * @param pressureMicros the time in which some thread waited for a CPU
 */
record Consumption(
        @Nullable Long cpuMicros,
        @Nullable Long systemCpuMicros,
        @Nullable Long memoryBytes,
        long spikeBytes,
        @Nullable Long withCachePeakBytes,
        @Nullable Long oomKills,
        @Nullable Long cacheBytes,
        @Nullable Long swapBytes,
        @Nullable Long pressureMicros) {}
