package org.jobmeter.benchmarks;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.avro.specific.SpecificRecord;
import org.jobmeter.bridge.Events;
import org.jobmeter.schemas.Gpu;
import org.jobmeter.schemas.GpuGrant;
import org.jobmeter.schemas.GpuReading;
import org.jobmeter.schemas.HostPlacement;
import org.jobmeter.schemas.Job;
import org.jobmeter.schemas.JobReading;
import org.jobmeter.schemas.JobState;
import org.jobmeter.schemas.NodeSample;
import org.jobmeter.schemas.Outcome;
import org.jobmeter.schemas.Placement;
import org.jobmeter.schemas.Reading;
import org.jobmeter.schemas.Scheduler;

/**
 * A job on one GPU of a trace, alone on a host of its own.
 *
 * @param startDelayMs how long after its true start the collector reads the counter
 * @param phaseMs where the regular polls of any tool fall, within half a minute
 */
record Window(String name, Trace trace, long fromMs, long toMs, long startDelayMs, long endDelayMs, long phaseMs) {
    private static final String CLUSTER = "benchmark";
    private static final int INTERVAL_MS = 10_000;

    double trueJoules() {
        return (trace.trueMillijoules(toMs) - trace.trueMillijoules(fromMs)) / 1000;
    }

    /** The usual method: the mean of the power polls that fall in the job, times its length. Zero if none does. */
    double meanPowerJoules(long pollMs) {
        double meanWatts = LongStream.iterate(fromMs + phaseMs % pollMs, atMs -> atMs < toMs, atMs -> atMs + pollMs)
                .mapToDouble(trace::watts)
                .average()
                .orElse(0);
        return meanWatts * (toMs - fromMs) / 1000;
    }

    /** The scheduler's finish event in whole seconds, and the collector's samples at its default settings. */
    List<SpecificRecord> records(boolean standsStill) {
        Job job = Job.newBuilder()
                .setCluster(CLUSTER)
                .setScheduler(Scheduler.SLURM)
                .setJobId(name)
                .setNodeJobId(name)
                .setStartedAt(Instant.ofEpochSecond(fromMs / 1000))
                .build();
        GpuGrant gpu = GpuGrant.newBuilder().setId(0).setExclusive(true).build();
        List<SpecificRecord> records = new ArrayList<>(List.of(Events.finished(
                Instant.ofEpochSecond(toMs / 1000),
                job,
                new Placement(1, 1, List.of(new HostPlacement(name, 1, null, List.of(gpu)))),
                Outcome.newBuilder().setState(JobState.COMPLETED).build())));
        long firstMs = fromMs + startDelayMs;
        long lastMs = toMs + endDelayMs;
        for (long atMs = firstMs; atMs < lastMs; atMs += INTERVAL_MS) {
            records.add(sample(atMs, atMs == firstMs, false, standsStill));
        }
        records.add(sample(lastMs, false, true, standsStill));
        return records;
    }

    private NodeSample sample(long atMs, boolean started, boolean ended, boolean standsStill) {
        GpuReading gpu = GpuReading.newBuilder()
                .setGpu(0)
                .setEnergyMillijoules(trace.counter(atMs, standsStill))
                .build();
        JobReading job = JobReading.newBuilder()
                .setNodeJobId(name)
                .setInstance(1)
                .setStarted(started)
                .setEnded(ended)
                .build();
        return NodeSample.newBuilder()
                .setCluster(CLUSTER)
                .setHost(name)
                .setCollectorId(name)
                .setSequence(atMs)
                .setIntervalMs(INTERVAL_MS)
                .setGpus(List.of(
                        Gpu.newBuilder().setUuid("GPU-" + name).setMinor(0).build()))
                .setReadings(List.of(new Reading(atMs, 1, List.of(gpu), List.of(job))))
                .build();
    }
}
