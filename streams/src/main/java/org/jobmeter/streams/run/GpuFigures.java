package org.jobmeter.streams.run;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import org.jobmeter.schemas.Amounts;
import org.jobmeter.schemas.EnergyEvidence;
import org.jobmeter.schemas.EnergyMethod;
import org.jobmeter.schemas.GpuGrant;
import org.jobmeter.schemas.GpuUsage;
import org.jobmeter.schemas.HostName;
import org.jobmeter.schemas.JobReport;
import org.jobmeter.schemas.MigInstance;
import org.jobmeter.schemas.Percentages;
import org.jobmeter.schemas.Placement;
import org.jobmeter.schemas.SchedulerGpu;
import org.jobmeter.schemas.SchedulerTotals;
import org.jobmeter.schemas.state.Hold;
import org.jobmeter.schemas.state.Seat;
import org.jobmeter.schemas.state.Tally;
import org.jobmeter.streams.measure.Tallies;
import org.jspecify.annotations.Nullable;

/** The GPU part of a report. Time that no sample covers is still held, and counts in the GPU-hours. */
final class GpuFigures {
    private static final double MS_PER_HOUR = 3_600_000;

    private GpuFigures() {}

    static void fill(JobReport report, Allocation allocation, List<HostShare> hosts) {
        List<GpuUsage> gpus = new ArrayList<>();
        SchedulerTotals totals = report.getSchedulerTotals();
        List<SchedulerGpu> scheduler = totals == null ? List.of() : totals.getGpus();
        for (HostShare host : hosts) {
            Hold hold = host.hold();
            List<SchedulerGpu> listed = scheduler.stream()
                    .filter(gpu -> HostName.shortName(gpu.getHost()).equals(HostName.shortName(host.name())))
                    .toList();
            if (!host.hasSamples() && !listed.isEmpty()) {
                listed.forEach(gpu -> gpus.add(listed(host, gpu)));
            } else if (hold == null) {
                host.placement().getGpus().forEach(grant -> gpus.add(unseen(host.name(), grant, host.windowMs())));
            } else {
                hold.getSeats().forEach(seat -> gpus.add(seen(host, seat)));
            }
        }
        Integer count = allocation.most(Placement::getGpuCount);
        while (count != null && gpus.size() < count) {
            gpus.add(unseen(null, GpuGrant.newBuilder().build(), allocation.endMs() - allocation.startMs()));
        }
        report.setGpuCount(count);
        report.setGpus(gpus);
        if (count != null || !gpus.isEmpty()) {
            addUp(report, gpus);
        }
        if (report.getGpuEnergyJoules() == null && totals != null && totals.getGpuEnergyJoules() != null) {
            report.setGpuEnergyJoules(totals.getGpuEnergyJoules());
            report.setGpuEnergyCoverage(null);
        }
    }

    private static void addUp(JobReport report, List<GpuUsage> gpus) {
        double hours = 0;
        double seconds = 0;
        double knownSeconds = 0;
        Long millijoules = null;
        Tally utilization = new Tally();
        for (GpuUsage gpu : gpus) {
            hours += gpu.getGpuHours();
            seconds += gpu.getSeconds();
            report.setIdleGpuHours(Amounts.plus(report.getIdleGpuHours(), gpu.getIdleGpuHours()));
            if (gpu.getEnergyJoules() != null) {
                millijoules = Amounts.plus(millijoules, Math.round(gpu.getEnergyJoules() * 1000));
                knownSeconds += gpu.getEvidence() == null
                        ? gpu.getSeconds()
                        : gpu.getEvidence().getKnownSeconds();
            }
            if (gpu.getUtilization() != null) {
                Tallies.add(utilization, gpu.getUtilization().getAvg(), Math.round(gpu.getSeconds() * 1000));
            }
        }
        report.setGpuHours(hours);
        report.setGpuEnergyJoules(Amounts.ratio(millijoules, 1000));
        report.setGpuEnergyCoverage(Amounts.ratio(
                Math.min(Math.rint(knownSeconds * 1000), Math.rint(seconds * 1000)), Math.rint(seconds * 1000)));
        report.setGpuUtilization(Tallies.mean(utilization));
    }

    private static GpuUsage unseen(@Nullable String host, GpuGrant grant, long ms) {
        return GpuUsage.newBuilder()
                .setHost(host)
                .setUuid(grant.getUuid())
                .setSchedulerId(grant.getId())
                .setModel(grant.getModel())
                .setSeconds(ms / 1000.0)
                .setGpuHours(ms * requireNonNullElse(grant.getShare(), 1.0) / MS_PER_HOUR)
                .build();
    }

    /** A GPU for which there are only the scheduler's own figures. */
    private static GpuUsage listed(HostShare host, SchedulerGpu gpu) {
        double seconds = requireNonNullElse(gpu.getSeconds(), host.windowMs() / 1000.0);
        Percentages utilization = gpu.getUtilization();
        return GpuUsage.newBuilder()
                .setHost(host.name())
                .setSchedulerId(gpu.getId())
                .setModel(gpu.getModel())
                .setSeconds(seconds)
                .setGpuHours(seconds / 3600)
                .setIdleGpuHours(utilization == null ? null : seconds / 3600 * (1 - utilization.getAvg() / 100))
                .setEnergyJoules(gpu.getEnergyJoules())
                .setEnergyMethod(gpu.getEnergyJoules() == null ? null : EnergyMethod.SCHEDULER)
                .setMemoryPeakBytes(gpu.getMemoryPeakBytes())
                .setUtilization(utilization)
                .setMemoryUtilization(gpu.getMemoryUtilization())
                .build();
    }

    private static GpuUsage seen(HostShare host, Seat seat) {
        long untilMs = requireNonNullElse(Amounts.min(seat.getReleasedMs(), seat.getDisplacedMs()), Long.MAX_VALUE);
        long unaccountedMs = host.unaccountedMs(seat.getAddedMs(), untilMs);
        EnergyEvidence evidence = seat.getEvidence();
        MigInstance mig = seat.getMig();
        String uuid = seat.getGpuUuid();
        long measuredMs = (mig == null ? seat.getUtilization() : seat.getSmActive()).getWeightMs();
        return GpuUsage.newBuilder()
                .setHost(host.name())
                .setUuid(uuid == null || uuid.startsWith("#") ? null : uuid)
                .setSchedulerId(seat.getGrant().getId())
                .setMigUuid(mig == null ? null : mig.getUuid())
                .setModel(seat.getModel() == null ? seat.getGrant().getModel() : seat.getModel())
                .setIdentifiedBy(seat.getIdentifiedBy())
                .setSeconds((seat.getHeldMs() + unaccountedMs) / 1000.0)
                .setGpuHours((seat.getShareMs() + unaccountedMs * seat.getNominalShare()) / MS_PER_HOUR)
                .setIdleGpuHours(Amounts.ratio(seat.getIdleShareMs(), MS_PER_HOUR))
                .setIdleTailSeconds(measuredMs == 0 ? null : seat.getIdleTailMs() / 1000.0)
                .setCoverage(Amounts.ratio(measuredMs, seat.getHeldMs() + unaccountedMs))
                .setEnergyJoules(Amounts.ratio(seat.getEnergyMillijoules(), 1000))
                .setEnergyMethod(method(seat))
                .setEnergyEstimated(evidence.getSharedSeconds() > 0)
                .setMemoryPeakBytes(seat.getMemoryPeakBytes())
                .setMemoryTotalBytes(seat.getMemoryTotalBytes())
                .setUtilization(Tallies.percentages(seat.getUtilization()))
                .setMemoryUtilization(Tallies.percentages(seat.getMemoryUtilization()))
                .setSmActive(Tallies.percentages(seat.getSmActive()))
                .setSmOccupancy(Tallies.mean(seat.getSmOccupancy()))
                .setTensorActive(Tallies.mean(seat.getTensorActive()))
                .setDramActive(Tallies.mean(seat.getDramActive()))
                .setPcieBytes(bytes(seat.getPcieBytesPerSecond(), seat))
                .setNvlinkBytes(bytes(seat.getNvlinkBytesPerSecond(), seat))
                .setHealth(seat.getHealth())
                .setEvidence(seat.getGpuUuid() == null ? null : evidence)
                .build();
    }

    private static @Nullable Long bytes(Tally rate, Seat seat) {
        Double mean = Tallies.mean(rate);
        return mean == null ? null : Math.round(mean * seat.getHeldMs() / 1000);
    }

    private static @Nullable EnergyMethod method(Seat seat) {
        if (seat.getEnergyMillijoules() == null) {
            return null;
        }
        if (seat.getCounterMs() == 0) {
            return EnergyMethod.POWER;
        }
        return seat.getEvidence().getFromPowerMillijoules() == 0
                ? EnergyMethod.COUNTER
                : EnergyMethod.COUNTER_AND_POWER;
    }
}
