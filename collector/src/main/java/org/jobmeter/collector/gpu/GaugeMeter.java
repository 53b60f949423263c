package org.jobmeter.collector.gpu;

import java.util.DoubleSummaryStatistics;
import org.jobmeter.schemas.Gauge;
import org.jspecify.annotations.Nullable;

/** Folds the polls since the last reading into a gauge. Each poll stands for the time since the one before. */
public final class GaugeMeter {
    private double weighted;
    private long weightMs;
    private double max = Double.NEGATIVE_INFINITY;
    private double min = Double.POSITIVE_INFINITY;

    public void add(double value, long sinceLastPollMs) {
        add(value, value, value, sinceLastPollMs);
    }

    void add(DoubleSummaryStatistics samples, double scale, long sinceLastPollMs) {
        if (samples.getCount() > 0) {
            add(samples.getAverage() * scale, samples.getMax() * scale, samples.getMin() * scale, sinceLastPollMs);
        }
    }

    private void add(double mean, double highest, double lowest, long sinceLastPollMs) {
        long weight = Math.max(1, sinceLastPollMs);
        weighted += mean * weight;
        weightMs += weight;
        max = Math.max(max, highest);
        min = Math.min(min, lowest);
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
