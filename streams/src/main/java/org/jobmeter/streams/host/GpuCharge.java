package org.jobmeter.streams.host;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.stream.DoubleStream;
import org.jobmeter.schemas.Amounts;
import org.jobmeter.schemas.Gpu;
import org.jobmeter.schemas.GpuReading;
import org.jobmeter.schemas.GpuUse;
import org.jobmeter.schemas.LedgerAccount;
import org.jobmeter.schemas.LedgerLine;
import org.jobmeter.schemas.state.Meter;
import org.jobmeter.streams.measure.LargestRemainder;
import org.jspecify.annotations.Nullable;

/** Charges one GPU's interval to its holders and to the ledger. */
final class GpuCharge {
    private final Meter meter;
    private final @Nullable GpuReading reading;
    private final Interval interval;
    private final List<Holder> candidates;
    private final Ledger ledger;
    private final GpuRules rules;
    private final Energy energy;

    GpuCharge(
            Meter meter,
            @Nullable GpuReading reading,
            Interval interval,
            List<Holder> candidates,
            Ledger ledger,
            GpuRules rules) {
        this.meter = meter;
        this.reading = reading;
        this.interval = interval;
        this.candidates = candidates;
        this.ledger = ledger;
        this.rules = rules;
        energy = Energy.of(meter, reading, interval);
    }

    void apply() {
        List<Segment> segments = Segment.of(interval, candidates);
        for (Segment segment : segments) {
            String holders = segment.signature();
            boolean changed = meter.getHolders() != null && !holders.equals(meter.getHolders());
            meter.setHoldersChanged(meter.getHoldersChanged() || changed || interval.blind());
            meter.setHolders(holders);
        }
        boolean spansGap = interval.isGap() || energy.sinceMs() < interval.fromMs();
        boolean attributable = !interval.blind() && !(spansGap && meter.getHoldersChanged());
        Long total = energy.millijoules();
        long[] parts = LargestRemainder.split(
                requireNonNullElse(total, 0L),
                segments.stream().mapToDouble(Segment::ms).toArray());
        long chargedMillijoules = 0;
        for (int i = 0; i < parts.length; i++) {
            Segment segment = segments.get(i);
            Long millijoules = total == null ? null : parts[i];
            ledger.begin(meter, segment, millijoules);
            if (!attributable && (millijoules != null || interval.blind())) {
                ledger.charge(
                        meter,
                        LedgerAccount.NOT_ATTRIBUTABLE,
                        null,
                        millijoules,
                        interval.blind() ? (double) segment.ms() : 0);
            }
            if (!interval.blind()) {
                charge(segment, attributable ? millijoules : null, chargedMillijoules);
            }
            chargedMillijoules += parts[i];
        }
        chargeHealth(segments, attributable);
        noteUnusedDraw();
        energy.remember(meter, reading, interval);
    }

    private void charge(Segment segment, @Nullable Long millijoules, long millijoulesBefore) {
        segment.unplaced()
                .forEach(holder -> SeatCharge.time(
                        holder.seat(), segment.ms(), holder.seat().getNominalShare()));
        if (segment.holders().isEmpty()) {
            LedgerAccount account = isUsedOutsideJobs() ? LedgerAccount.OUTSIDE_JOBS : LedgerAccount.UNALLOCATED;
            ledger.charge(meter, account, null, millijoules, (double) segment.ms());
            return;
        }
        boolean divided = segment.holders().size() > 1 || Split.isMig(segment);
        double idleWatts = divided ? rules.idleWatts(meter) : 0;
        Gpu gpu = reading == null ? null : interval.end().gpu(reading);
        Split split = divided && millijoules != null ? Split.of(segment, millijoules, idleWatts, gpu, reading) : null;
        double[] shares = segment.shares();
        for (int i = 0; i < shares.length; i++) {
            Holder holder = segment.holders().get(i);
            SeatCharge seat = new SeatCharge(holder, segment, interval);
            Long own = split == null ? millijoules : Long.valueOf(split.part(i));
            LedgerLine line = ledger.charge(meter, LedgerAccount.RUN, holder.runId(), own, shares[i] * segment.ms());
            SeatCharge.time(holder.seat(), segment.ms(), shares[i]);
            if (own != null && millijoules != null) {
                seat.energy(energy, own, millijoules, millijoulesBefore, reading);
            }
            if (split != null) {
                seat.split(split, i, idleWatts);
                line.setEstimated(true);
            }
            if (energy.reset()) {
                seat.counterReset();
            }
            if (reading != null) {
                Double idleMs = seat.gauges(reading, shares[i], candidates);
                line.setIdleGpuSeconds(Amounts.plus(line.getIdleGpuSeconds(), Amounts.ratio(idleMs, 1000)));
            }
        }
        chargeFreePart(segment, 1 - DoubleStream.of(shares).sum(), millijoules != null, split);
    }

    private void chargeHealth(List<Segment> segments, boolean attributable) {
        if (reading == null || reading.getHealth() == null) {
            return;
        }
        HealthCharge health = HealthCharge.of(meter, reading.getHealth());
        for (Holder holder : candidates) {
            long heldMs = 0;
            for (Segment segment : segments) {
                heldMs += segment.holders().contains(holder) ? segment.ms() : 0;
            }
            if (heldMs > 0) {
                health.addTo(holder.seat(), heldMs, interval, attributable);
            }
        }
    }

    /** The shards or slices that nobody holds. */
    private void chargeFreePart(Segment segment, double freeShare, boolean metered, @Nullable Split split) {
        long unallocated = split == null ? 0 : split.unallocated();
        if (freeShare > 1e-9 || unallocated > 0) {
            ledger.charge(
                    meter, LedgerAccount.UNALLOCATED, null, metered ? unallocated : null, freeShare * segment.ms());
        }
        if (split != null && split.outsideJobs() > 0) {
            ledger.charge(meter, LedgerAccount.OUTSIDE_JOBS, null, split.outsideJobs(), 0);
        }
    }

    /** Processes decide where they can be seen: utilization alone can be a stuck counter, or the driver's own work. */
    private boolean isUsedOutsideJobs() {
        if (reading == null || interval.isGap()) {
            return false;
        }
        List<GpuUse> uses = reading.getUses();
        if (uses == null) {
            return reading.getUtilization() != null && reading.getUtilization().getAvg() > 0 && candidates.isEmpty();
        }
        return uses.stream().anyMatch(use -> candidates.stream().noneMatch(holder -> holder.made(use)));
    }

    private void noteUnusedDraw() {
        if (reading != null && reading.getPowerWatts() != null && List.of().equals(reading.getUses())) {
            meter.setUnusedWatts(Amounts.min(
                    meter.getUnusedWatts(), (double) reading.getPowerWatts().getAvg()));
        }
    }
}
