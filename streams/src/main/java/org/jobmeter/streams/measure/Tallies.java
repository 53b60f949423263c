package org.jobmeter.streams.measure;

import org.jobmeter.schemas.Amounts;
import org.jobmeter.schemas.Gauge;
import org.jobmeter.schemas.Percentages;
import org.jobmeter.schemas.state.Tally;
import org.jspecify.annotations.Nullable;

/** Time-weighted means. */
public final class Tallies {
    private Tallies() {}

    /** Adds a gauge. Its extremes count only if they cannot stem from a time outside the one charged. */
    public static void add(Tally tally, @Nullable Gauge gauge, long ms, boolean withExtremes) {
        if (gauge == null) {
            return;
        }
        add(tally, gauge.getAvg(), ms);
        if (withExtremes) {
            tally.setMax(Amounts.max(tally.getMax(), (double) gauge.getMax()));
            tally.setMin(Amounts.min(tally.getMin(), (double) gauge.getMin()));
        }
    }

    public static void add(Tally tally, double value, long ms) {
        tally.setWeighted(tally.getWeighted() + value * ms);
        tally.setWeightMs(tally.getWeightMs() + ms);
    }

    public static @Nullable Double mean(Tally tally) {
        return Amounts.ratio(tally.getWeighted(), tally.getWeightMs());
    }

    public static @Nullable Percentages percentages(Tally tally) {
        Double mean = mean(tally);
        if (mean == null) {
            return null;
        }
        Double max = tally.getMax();
        Double min = tally.getMin();
        return new Percentages(
                mean, max == null ? null : Math.max(max, mean), min == null ? null : Math.min(min, mean));
    }
}
