package org.jobmeter.streams.host;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.function.LongConsumer;
import org.jobmeter.schemas.Amounts;
import org.jobmeter.schemas.GpuReading;
import org.jobmeter.schemas.GpuUse;
import org.jobmeter.schemas.Identification;
import org.jobmeter.schemas.MigInstance;
import org.jobmeter.schemas.state.Hold;
import org.jobmeter.schemas.state.Seat;
import org.jspecify.annotations.Nullable;

/** A seat with its hold. */
record Holder(Hold hold, Seat seat) {
    String runId() {
        return hold.getRunId();
    }

    /** Passes on the times at which it may come or go. */
    void forEachCut(LongConsumer atMs) {
        atMs.accept(fromMs());
        atMs.accept(toMs());
        hold.getResumedMs().forEach(atMs::accept);
    }

    long fromMs() {
        return Math.max(Holds.fromMs(hold), seat.getAddedMs());
    }

    long toMs() {
        return Math.min(Holds.toMs(hold), requireNonNullElse(seat.getReleasedMs(), Long.MAX_VALUE));
    }

    boolean holdsAt(long atMs) {
        Long displacedMs = seat.getDisplacedMs();
        return fromMs() <= atMs
                && atMs < toMs()
                && (displacedMs == null || Holds.lastResumeMs(hold, atMs) > displacedMs);
    }

    /** When it last took the GPU. */
    long claimMs(long atMs) {
        return Math.max(fromMs(), Holds.lastResumeMs(hold, atMs));
    }

    /** The same by the scheduler's times. */
    long scheduledClaimMs(long atMs) {
        return Math.max(Math.max(hold.getStart().getScheduledMs(), seat.getAddedMs()), Holds.lastResumeMs(hold, atMs));
    }

    /** The scheduler vouches for it, and not only something that the job controls. */
    boolean isGranted() {
        return seat.getIdentifiedBy() == Identification.SCHEDULER
                || seat.getIdentifiedBy() == Identification.WHOLE_HOST;
    }

    boolean isOn(@Nullable Integer gpuInstanceId) {
        MigInstance mig = seat.getMig();
        return mig == null || gpuInstanceId == null || mig.getGpuInstanceId() == gpuInstanceId;
    }

    boolean overlaps(Holder other) {
        MigInstance mig = other.seat.getMig();
        return isOn(mig == null ? null : mig.getGpuInstanceId());
    }

    boolean made(GpuUse use) {
        return use.getNodeJobId() != null
                && use.getNodeJobId().equals(hold.getNodeJobId())
                && isOn(use.getGpuInstanceId());
    }

    /** Its processes' utilization in percent; null if that was not measured. */
    @Nullable
    Double activity(@Nullable GpuReading reading) {
        List<GpuUse> uses = reading == null ? null : reading.getUses();
        if (uses == null || hold.getNodeJobId() == null) {
            return null;
        }
        double percent = 0;
        for (GpuUse use : uses) {
            if (made(use)) {
                if (use.getUtilization() == null) {
                    return null;
                }
                percent += use.getUtilization();
            }
        }
        return Math.min(100, percent);
    }

    /** Its processes' GPU memory; null if it has none, or the driver does not tell. */
    @Nullable
    Long memoryBytes(GpuReading reading) {
        Long bytes = null;
        for (GpuUse use : requireNonNullElse(reading.getUses(), List.<GpuUse>of())) {
            bytes = made(use) ? Amounts.plus(bytes, use.getMemoryBytes()) : bytes;
        }
        return bytes;
    }
}
