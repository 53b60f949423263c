package org.jobmeter.streams.host;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import org.jobmeter.schemas.Amounts;
import org.jobmeter.schemas.EnergyEvidence;
import org.jobmeter.schemas.Gauge;
import org.jobmeter.schemas.GpuProfile;
import org.jobmeter.schemas.GpuReading;
import org.jobmeter.schemas.GpuUse;
import org.jobmeter.schemas.MigInstance;
import org.jobmeter.schemas.MigReading;
import org.jobmeter.schemas.state.Seat;
import org.jobmeter.schemas.state.Series;
import org.jobmeter.schemas.state.Tally;
import org.jobmeter.streams.measure.Steps;
import org.jobmeter.streams.measure.Tallies;
import org.jspecify.annotations.Nullable;

/** Adds one segment to a seat's totals. */
final class SeatCharge {
    private final Holder holder;
    private final Seat seat;
    private final EnergyEvidence evidence;
    private final Segment segment;
    private final Interval interval;

    SeatCharge(Holder holder, Segment segment, Interval interval) {
        this.holder = holder;
        this.segment = segment;
        this.interval = interval;
        seat = holder.seat();
        evidence = seat.getEvidence();
    }

    static void time(Seat seat, long ms, double share) {
        seat.setHeldMs(seat.getHeldMs() + ms);
        seat.setShareMs(seat.getShareMs() + share * ms);
    }

    /**
     * Adds the seat's part of the board's energy.
     *
     * @param boardBefore what the board used in the interval's earlier segments
     */
    void energy(Energy energy, long own, long board, long boardBefore, @Nullable GpuReading reading) {
        long knownMs =
                segment.ms() + (segment.fromMs() == interval.fromMs() ? interval.fromMs() - energy.sinceMs() : 0);
        seat.setEnergyMillijoules(Amounts.plus(seat.getEnergyMillijoules(), own));
        evidence.setDeviceMillijoules(evidence.getDeviceMillijoules() + board);
        evidence.setKnownSeconds(evidence.getKnownSeconds() + knownMs / 1000.0);
        add(Steps.MEAN, seat.getPowerSeries(), (double) own / knownMs);
        Long counter = energy.counterBefore();
        if (counter == null) {
            evidence.setFromPowerMillijoules(evidence.getFromPowerMillijoules() + board);
            return;
        }
        seat.setCounterMs(seat.getCounterMs() + knownMs);
        evidence.setCounterStartMillijoules(
                requireNonNullElse(evidence.getCounterStartMillijoules(), counter + boardBefore));
        evidence.setCounterEndMillijoules(counter + boardBefore + board);
        Long integrated = Energy.integratedPower(reading, interval);
        if (integrated != null && knownMs == segment.ms()) {
            seat.setComparedMs(seat.getComparedMs() + knownMs);
            seat.setComparedCounterMillijoules(seat.getComparedCounterMillijoules() + board);
            seat.setComparedPowerMillijoules(seat.getComparedPowerMillijoules() + integrated * knownMs / interval.ms());
        }
    }

    void split(Split split, int place, double idleWatts) {
        double seconds = segment.ms() / 1000.0;
        evidence.setIdleWatts(idleWatts);
        evidence.setSharedSeconds(evidence.getSharedSeconds() + seconds);
        evidence.setWeightedSeconds(evidence.getWeightedSeconds() + (split.weighted() ? seconds : 0));
        evidence.setSharedIdleMillijoules(evidence.getSharedIdleMillijoules()
                + LongStream.of(split.idle()).sum());
        evidence.setOwnIdleMillijoules(evidence.getOwnIdleMillijoules() + split.idle()[place]);
        evidence.setSharedActiveMillijoules(evidence.getSharedActiveMillijoules()
                + LongStream.of(split.active()).sum());
        evidence.setOwnActiveMillijoules(evidence.getOwnActiveMillijoules() + split.active()[place]);
    }

    /** Counted once an interval, in the seat's last segment of it. */
    void counterReset() {
        if (segment.toMs() == Math.min(interval.toMs(), holder.toMs())) {
            evidence.setCounterResets(evidence.getCounterResets() + 1);
        }
    }

    /**
     * Adds what the reading says of the seat, and returns its idle time times its share, if that is known.
     *
     * @param everyone all who hold the GPU at some time in the interval
     */
    @Nullable
    Double gauges(GpuReading reading, double share, List<Holder> everyone) {

        boolean throughout = holder.fromMs() <= interval.fromMs() && holder.toMs() >= interval.toMs();
        boolean alone = segment.sharers(holder) == 1;
        MigInstance mig = seat.getMig();
        addMemory(reading, alone && throughout);
        if (interval.isGap()) {
            return null;
        }
        if (throughout && holder.hold().getNodeJobId() != null) {
            seat.setForeignUse(seat.getForeignUse() || isUsedByStranger(reading, everyone));
        }
        Gauge utilization = null;
        if (mig != null) {
            Gauge active = alone ? Split.smActive(reading, mig) : null;
            Tallies.add(seat.getSmActive(), active, segment.ms(), throughout);
            noteRest(active);
        } else if (alone) {
            utilization = reading.getUtilization();
            Tallies.add(seat.getMemoryUtilization(), reading.getMemoryUtilization(), segment.ms(), throughout);
            Tallies.add(seat.getSmActive(), reading.getSmActive(), segment.ms(), throughout);
            Optional.ofNullable(reading.getProfile()).ifPresent(this::addProfile);
        } else {
            Double own = holder.activity(reading);
            utilization = own == null ? null : new Gauge(own.floatValue(), own.floatValue(), own.floatValue());
        }
        noteRest(utilization);
        if (utilization == null) {
            return null;
        }
        Tallies.add(seat.getUtilization(), utilization, segment.ms(), throughout);
        add(Steps.MEAN, seat.getUtilizationSeries(), utilization.getAvg());
        double idleMs = share * segment.ms() * Math.max(0, 1 - utilization.getAvg() / 100.0);
        seat.setIdleShareMs(Amounts.plus(seat.getIdleShareMs(), idleMs));
        return idleMs;
    }

    private void noteRest(@Nullable Gauge use) {
        if (use != null) {
            seat.setIdleTailMs(use.getAvg() < 1 ? seat.getIdleTailMs() + segment.ms() : 0);
        }
    }

    private void addProfile(GpuProfile profile) {
        addMean(seat.getSmOccupancy(), profile.getSmOccupancy(), 0f);
        addMean(seat.getTensorActive(), profile.getTensorActive(), 0f);
        addMean(seat.getDramActive(), profile.getDramActive(), 0f);
        addMean(
                seat.getPcieBytesPerSecond(),
                profile.getPcieSentBytesPerSecond(),
                profile.getPcieReceivedBytesPerSecond());
        addMean(
                seat.getNvlinkBytesPerSecond(),
                profile.getNvlinkSentBytesPerSecond(),
                profile.getNvlinkReceivedBytesPerSecond());
    }

    /** Adds the sum of two figures, if both are known. */
    private void addMean(Tally tally, @Nullable Float one, @Nullable Float other) {
        if (one != null && other != null) {
            Tallies.add(tally, (double) one + other, segment.ms());
        }
    }

    /** The job's own processes count first. The board's figure may hold what a neighbour in time or space used. */
    private void addMemory(GpuReading reading, boolean boardIsOwn) {
        Long bytes = holder.memoryBytes(reading);
        List<GpuUse> uses = reading.getUses();
        if (uses != null && uses.isEmpty()) {
            bytes = 0L;
        } else if (bytes == null && boardIsOwn && !isUsedByOtherJob(uses)) {
            MigInstance mig = seat.getMig();
            bytes = mig == null
                    ? reading.getMemoryUsedBytes()
                    : Split.instance(reading, mig)
                            .map(MigReading::getMemoryUsedBytes)
                            .orElse(null);
        }
        if (bytes != null) {
            seat.setMemoryPeakBytes(Amounts.max(seat.getMemoryPeakBytes(), bytes));
            if (!interval.isGap()) {
                add(Steps.PEAK, seat.getMemorySeries(), (double) bytes);
            }
        }
    }

    private boolean isUsedByOtherJob(@Nullable List<GpuUse> uses) {
        return uses != null
                && holder.hold().getNodeJobId() != null
                && uses.stream()
                        .anyMatch(use ->
                                use.getNodeJobId() != null && holder.isOn(use.getGpuInstanceId()) && !holder.made(use));
    }

    private boolean isUsedByStranger(GpuReading reading, List<Holder> everyone) {
        return requireNonNullElse(reading.getUses(), List.<GpuUse>of()).stream()
                .filter(use -> holder.isOn(use.getGpuInstanceId()) && requireNonNullElse(use.getUtilization(), 0f) >= 1)
                .anyMatch(use -> everyone.stream().noneMatch(other -> other.made(use)));
    }

    private void add(Steps steps, Series series, double value) {
        long originMs = holder.hold().getRunStartedMs();
        steps.add(series, segment.fromMs() - originMs, segment.toMs() - originMs, value);
    }
}
