package org.jobmeter.streams.host;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jobmeter.schemas.Amounts;
import org.jobmeter.schemas.GpuHealth;
import org.jobmeter.schemas.HealthSummary;
import org.jobmeter.schemas.state.Meter;
import org.jobmeter.schemas.state.Seat;
import org.jspecify.annotations.Nullable;

/** Ties what befell a GPU in an interval to the runs that held it. */
record HealthCharge(
        GpuHealth health,
        @Nullable Long newCorrected,
        @Nullable Long newUncorrected) {
    private static final int MOST_XIDS = 32;

    /** Moves the meter's error counts on. A count that has fallen began again with the driver. */
    static HealthCharge of(Meter meter, GpuHealth health) {
        HealthCharge charge = new HealthCharge(
                health,
                growth(meter.getEccCorrected(), health.getEccCorrected()),
                growth(meter.getEccUncorrected(), health.getEccUncorrected()));
        Optional.ofNullable(health.getEccCorrected()).ifPresent(meter::setEccCorrected);
        Optional.ofNullable(health.getEccUncorrected()).ifPresent(meter::setEccUncorrected);
        return charge;
    }

    private static @Nullable Long growth(@Nullable Long before, @Nullable Long now) {
        if (before == null || now == null) {
            return null;
        }
        return now < before ? now : now - before;
    }

    /**
     * Adds to a seat that was held for so long in the interval.
     *
     * @param attributable the holders did not change while the counts were not read
     */
    void addTo(Seat seat, long heldMs, Interval interval, boolean attributable) {
        HealthSummary known = seat.getHealth();
        HealthSummary summary =
                known == null ? new HealthSummary(false, null, null, null, null, null, List.of()) : known;
        seat.setHealth(summary);
        summary.setLost(summary.getLost() || health.getLost());
        if (attributable) {
            summary.setEccCorrected(Amounts.plus(summary.getEccCorrected(), newCorrected));
            summary.setEccUncorrected(Amounts.plus(summary.getEccUncorrected(), newUncorrected));
        }
        if (attributable && !health.getXids().isEmpty()) {
            summary.setXids(Stream.concat(summary.getXids().stream(), health.getXids().stream())
                    .distinct()
                    .limit(MOST_XIDS)
                    .toList());
        }
        if (interval.isGap()) {
            return;
        }
        if (health.getTemperatureCelsius() != null) {
            summary.setTemperatureMaxCelsius(
                    Amounts.max(summary.getTemperatureMaxCelsius(), (double) health.getTemperatureCelsius()));
        }
        if (health.getThrottleReasons() != null) {
            summary.setThrottleReasons(
                    health.getThrottleReasons() | requireNonNullElse(summary.getThrottleReasons(), 0L));
        }
        if (health.getSlowedPercent() != null) {
            summary.setSlowedSeconds(
                    Amounts.plus(summary.getSlowedSeconds(), health.getSlowedPercent() / 100.0 * heldMs / 1000));
        }
    }
}
