package org.jobmeter.collector.log;

import org.jspecify.annotations.Nullable;

/**
 * One GPU at one poll. Null is a value that the log does not give.
 *
 * @param gpu what tells this GPU from the others; empty if nothing does
 * @param gpuCount how many GPUs the host has, if the log says
 */
record Row(
        long atMs,
        String gpu,
        @Nullable Integer index,
        @Nullable String uuid,
        @Nullable String model,
        @Nullable Double gpuCount,
        @Nullable Double watts,
        @Nullable Double utilization,
        @Nullable Double memoryUtilization,
        @Nullable Double memoryUsedMib,
        @Nullable Double memoryTotalMib) {}
