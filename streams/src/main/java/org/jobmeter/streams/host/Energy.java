package org.jobmeter.streams.host;

import org.jobmeter.schemas.Gauge;
import org.jobmeter.schemas.GpuReading;
import org.jobmeter.schemas.state.Meter;
import org.jspecify.annotations.Nullable;

/**
 * What a board used up to the end of an interval.
 *
 * @param millijoules null if that is unknown
 * @param sinceMs from when: before the interval, if the counter could not be read for a while
 * @param counterBefore the counter at that time; null if the figure is not the counter's difference
 */
record Energy(
        @Nullable Long millijoules, long sinceMs, @Nullable Long counterBefore, boolean reset) {
    /** No board draws this much: a counter that says so has been replaced or garbled. */
    private static final long IMPOSSIBLE_WATTS = 10_000;
    /** The counter moves in steps, so a short interval can hold more than its length allows. */
    private static final long STEP_MS = 1_000;

    /** The counter's difference; else integrated power, outside a gap; else unknown. */
    static Energy of(Meter meter, @Nullable GpuReading reading, Interval interval) {
        Long before = meter.getCounterMillijoules();
        Long now = reading == null ? null : reading.getEnergyMillijoules();
        boolean reset = false;
        if (before != null && now != null) {
            long most = IMPOSSIBLE_WATTS * (interval.toMs() - meter.getCounterAtMs() + STEP_MS);
            reset = interval.rebooted() || now < before || now - before > most;
            if (!reset) {
                return new Energy(now - before, meter.getCounterAtMs(), before, false);
            }
        }
        return new Energy(integratedPower(reading, interval), interval.fromMs(), null, reset);
    }

    static @Nullable Long integratedPower(@Nullable GpuReading reading, Interval interval) {
        Gauge watts = reading == null || interval.isGap() ? null : reading.getPowerWatts();
        return watts == null ? null : Math.round((double) watts.getAvg() * interval.ms());
    }

    /** Keeps the counter for the next interval. An old one stays only while nothing has been charged in its place. */
    void remember(Meter meter, @Nullable GpuReading reading, Interval interval) {
        Long now = reading == null ? null : reading.getEnergyMillijoules();
        if (now != null || millijoules != null || interval.rebooted()) {
            meter.setCounterMillijoules(now);
            meter.setCounterAtMs(interval.toMs());
            meter.setHolders(null);
            meter.setHoldersChanged(false);
        }
    }
}
