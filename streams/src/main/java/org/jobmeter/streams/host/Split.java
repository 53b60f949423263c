package org.jobmeter.streams.host;

import static java.util.Objects.requireNonNullElse;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.jobmeter.schemas.Gauge;
import org.jobmeter.schemas.Gpu;
import org.jobmeter.schemas.GpuReading;
import org.jobmeter.schemas.GpuUse;
import org.jobmeter.schemas.MigInstance;
import org.jobmeter.schemas.MigReading;
import org.jobmeter.streams.measure.LargestRemainder;
import org.jspecify.annotations.Nullable;

/**
 * A segment's energy divided among its holders, in whole millijoules that add up. The last two places of each array
 * are for MIG slices that nobody holds: those that are unused, and those in use outside any job.
 *
 * @param weighted whether measured activity decided the active part
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, hashed or kept.
record Split(long[] idle, long[] active, boolean weighted) {
    /** The idle draw goes equally, or by MIG slices. The rest goes by measured activity where there is any. */
    static Split of(
            Segment segment, long millijoules, double idleWatts, @Nullable Gpu gpu, @Nullable GpuReading reading) {
        List<Holder> holders = segment.holders();
        double[] sizes = new double[holders.size() + 2];
        double[] activity = new double[sizes.length];
        boolean measured = true;
        if (isMig(segment) && gpu != null) {
            double[] shares = segment.shares();
            System.arraycopy(shares, 0, sizes, 0, shares.length);
            sizes[holders.size()] = Math.max(0, 1 - DoubleStream.of(shares).sum());
            measured = weighInstances(segment, gpu, reading, activity);
        } else {
            for (int i = 0; i < holders.size(); i++) {
                Double percent = holders.get(i).activity(reading);
                sizes[i] = 1;
                activity[i] = requireNonNullElse(percent, 0.0);
                measured &= percent != null;
            }
            if (!measured) {
                Arrays.fill(activity, 0);
            }
        }
        long idle = Math.min(millijoules, Math.round(idleWatts * segment.ms()));
        boolean anyActive = DoubleStream.of(activity).sum() > 0;
        return new Split(
                LargestRemainder.split(idle, sizes),
                LargestRemainder.split(millijoules - idle, anyActive ? activity : sizes),
                measured && anyActive);
    }

    static boolean isMig(Segment segment) {
        return segment.holders().stream().allMatch(holder -> holder.seat().getMig() != null);
    }

    /** Slices times activity. Where that is not measured, an instance with a process counts as fully active. */
    private static boolean weighInstances(Segment segment, Gpu gpu, @Nullable GpuReading reading, double[] weights) {
        if (reading == null) {
            return false;
        }
        boolean measured = gpu.getMigInstances().stream().allMatch(mig -> smActive(reading, mig) != null);
        for (MigInstance mig : gpu.getMigInstances()) {
            Gauge active = smActive(reading, mig);
            boolean inUse = requireNonNullElse(reading.getUses(), List.<GpuUse>of()).stream()
                    .anyMatch(use -> Objects.equals(use.getGpuInstanceId(), mig.getGpuInstanceId()));
            double weight = mig.getSlices() * (measured && active != null ? active.getAvg() : inUse ? 100.0 : 0.0);
            int[] owners = IntStream.range(0, segment.holders().size())
                    .filter(i -> segment.holders().get(i).isOn(mig.getGpuInstanceId()))
                    .toArray();
            if (owners.length == 0) {
                weights[weights.length - 1] += weight;
            }
            IntStream.of(owners).forEach(owner -> weights[owner] += weight / owners.length);
        }
        return measured;
    }

    static @Nullable Gauge smActive(GpuReading reading, MigInstance mig) {
        return instance(reading, mig).map(MigReading::getSmActive).orElse(null);
    }

    static Optional<MigReading> instance(GpuReading reading, MigInstance mig) {
        return reading.getMigInstances().stream()
                .filter(instance -> instance.getGpuInstanceId() == mig.getGpuInstanceId())
                .findFirst();
    }

    long part(int holder) {
        return idle[holder] + active[holder];
    }

    long unallocated() {
        return part(idle.length - 2);
    }

    long outsideJobs() {
        return part(idle.length - 1);
    }
}
