package org.jobmeter.collector.gpu;

import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What one poll found on one GPU. A gauge has the driver's samples since the poll before, or else its present value.
 *
 * @param running null if the driver does not list processes
 * @param percentByPid each active process's utilization; null if the driver does not tell
 * @param bytesByInstance the memory in use on each MIG GPU instance
 */
record Poll(
        DoubleSummaryStatistics milliwatts,
        DoubleSummaryStatistics utilization,
        DoubleSummaryStatistics memoryUtilization,
        @Nullable Long memoryUsedBytes,
        @Nullable Long throttleReasons,
        @Nullable List<Processes.Running> running,
        @Nullable Map<Integer, Double> percentByPid,
        Map<Integer, Long> bytesByInstance) {}
