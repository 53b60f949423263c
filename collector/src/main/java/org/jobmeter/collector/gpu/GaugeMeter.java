package org.jobmeter.collector.gpu;

import org.jobmeter.schemas.Gauge;
import org.jspecify.annotations.Nullable;

/** Folds the polls since the last reading into a gauge. Each poll stands for the time since the one before. */
public final class GaugeMeter {
    private double weighted;
    private long weightMs;
    private double max = Double.NEGATIVE_INFINITY;
    private double min = Double.POSITIVE_INFINITY;

    public void add(double value, long sinceLastPollMs) {
        long weight = Math.max(1, sinceLastPollMs);
        weighted += value * weight;
        weightMs += weight;
        max = Math.max(max, value);
        min = Math.min(min, value);
    }

    /** The gauge, or null if nothing was polled, and a fresh start. */
    public @Nullable Gauge take() {
        Gauge gauge = weightMs == 0 ? null : new Gauge((float) (weighted / weightMs), (float) max, (float) min);
        weighted = 0;
        weightMs = 0;
        max = Double.NEGATIVE_INFINITY;
        min = Double.POSITIVE_INFINITY;
        return gauge;
    }
}
