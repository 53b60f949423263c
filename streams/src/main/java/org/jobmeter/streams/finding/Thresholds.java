package org.jobmeter.streams.finding;

import java.time.Duration;
import java.util.Map;
import java.util.Set;

/**
 * A site's limits for the findings. Shares are fractions.
 *
 * @param shortestRun a shorter run is not judged, unless it was killed or met a fault
 * @param idleTime how long a live run's GPUs may rest after they have worked
 * @param coverage the least share of the time that must have been measured
 * @param leastMemoryBytes less unused memory than this is not worth a finding
 * @param leastTime the same for unused time
 * @param smallerGpus the memory of each GPU type that a job could ask for instead, in bytes
 */
public record Thresholds(
        double gpuUtilization,
        double gpuMemory,
        double gpuSlowed,
        double cpuEfficiency,
        double cpuWaiting,
        double memoryUse,
        double timeUse,
        Duration shortestRun,
        Duration idleTime,
        double coverage,
        long leastMemoryBytes,
        Duration leastTime,
        double headroom,
        Map<String, Long> smallerGpus,
        Set<String> switchedOff) {}
