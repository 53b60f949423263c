package org.jobmeter.collector.gpu;

import org.jspecify.annotations.Nullable;

/**
 * One metric's mean over a time, for a GPU or one of its MIG instances.
 *
 * @param fromMs when that time began, by the wall clock
 */
public record Activity(
        String gpuUuid, @Nullable Integer gpuInstanceId, Metric metric, double value, long fromMs, long toMs) {}
