package org.jobmeter.streams.run;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.List;
import org.jobmeter.schemas.Amounts;
import org.jobmeter.schemas.JobReport;
import org.jobmeter.schemas.Placement;
import org.jobmeter.schemas.SchedulerTotals;
import org.jobmeter.schemas.Source;
import org.jobmeter.schemas.state.Hold;
import org.jobmeter.streams.measure.Tallies;
import org.jspecify.annotations.Nullable;

/** The CPU and memory parts of a report. An efficiency is left unknown if a host's part of it is missing. */
final class CpuAndMemory {
    private CpuAndMemory() {}

    static void fill(JobReport report, Allocation allocation, List<HostShare> hosts, Timelines timelines) {
        SchedulerTotals scheduler = requireNonNullElse(report.getSchedulerTotals(), new SchedulerTotals());
        report.setCores(allocation.most(Placement::getCores));
        report.setCoreSeconds(allocation.coreSeconds());
        fillCpu(report, hosts, scheduler.getCpuSeconds());
        fillMemory(report, hosts, scheduler, timelines);
    }

    /** The larger of the two totals, since each can miss some. */
    private static void fillCpu(JobReport report, List<HostShare> hosts, @Nullable Double schedulerSeconds) {
        Long micros = null;
        double busyCores = 0;
        boolean whole = true;
        for (HostShare host : hosts) {
            Hold hold = host.hold();
            whole &= hold != null && host.hasSamples() && (hold.getClosed() || report.getEndedAt() == null);
            if (hold != null) {
                micros = Amounts.plus(micros, hold.getCpuMicroseconds());
                busyCores += requireNonNullElse(Amounts.ratio(hold.getCpuMicroseconds(), host.windowMs() * 1000), 0.0);
            }
        }
        Double measured = Amounts.ratio(micros, 1e6);
        Double seconds = Amounts.max(measured, schedulerSeconds);
        if (seconds == null) {
            return;
        }
        report.setCpuSeconds(seconds);
        report.setCpuSource(seconds.equals(measured) ? Source.COLLECTOR : Source.SCHEDULER);
        if (report.getEndedAt() != null && (whole || schedulerSeconds != null)) {
            report.setCpuEfficiency(Amounts.ratio(seconds, report.getCoreSeconds()));
        } else if (whole) { // The hosts of a live run have come unequally far, so their rates are added.
            double elapsed = requireNonNull(report.getRunSeconds()) + requireNonNull(report.getSuspendedSeconds());
            report.setCpuEfficiency(Amounts.ratio(busyCores * elapsed, report.getCoreSeconds()));
        }
    }

    private static void fillMemory(
            JobReport report, List<HostShare> hosts, SchedulerTotals scheduler, Timelines timelines) {
        Long highest = null;
        int measuredHosts = 0;
        Double byteMs = null;
        long longestMs = hosts.stream().mapToLong(HostShare::windowMs).max().orElse(0);
        for (HostShare host : hosts) {
            Hold hold = host.hold();
            if (hold != null) {
                highest = Amounts.max(highest, hold.getMemoryPeakBytes());
                measuredHosts += hold.getMemoryPeakBytes() == null ? 0 : 1;
                Double mean = Tallies.mean(hold.getMemory());
                byteMs = Amounts.plus(byteMs, mean == null ? null : mean * host.windowMs());
                report.setMemoryLastBytes(Amounts.plus(report.getMemoryLastBytes(), hold.getMemoryLastBytes()));
                report.setMemoryWithCachePeakBytes(
                        Amounts.max(report.getMemoryWithCachePeakBytes(), hold.getMemoryWithCachePeakBytes()));
            }
        }
        boolean whole = true;
        if (highest != null) {
            Double mean = Amounts.ratio(byteMs, longestMs);
            report.setMemoryPeakBytes(measuredHosts == 1 ? highest : Math.max(highest, timelines.memoryPeakBytes()));
            report.setMemoryAverageBytes(mean == null ? null : Math.round(mean));
            report.setMemorySource(Source.COLLECTOR);
            whole = hosts.stream().allMatch(HostShare::hasSamples);
        } else if (scheduler.getMemoryPeakBytes() != null) {
            report.setMemoryPeakBytes(scheduler.getMemoryPeakBytes());
            report.setMemoryAverageBytes(scheduler.getMemoryAverageBytes());
            report.setMemorySource(Source.SCHEDULER);
        }
        if (whole) {
            report.setMemoryEfficiency(Amounts.ratio(report.getMemoryPeakBytes(), report.getMemoryRequestedBytes()));
        }
    }
}
