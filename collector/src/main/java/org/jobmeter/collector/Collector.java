package org.jobmeter.collector;

import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import org.jobmeter.collector.gpu.Gpus;
import org.jobmeter.collector.job.Jobs;
import org.jobmeter.schemas.JobReading;
import org.jobmeter.schemas.NodeSample;
import org.jobmeter.schemas.Reading;

/**
 * Reads a node. Gauges are polled every second and folded into a reading, which is taken once an interval and at once
 * when a job starts or ends. Between polls it sleeps, and the kernel wakes it for an edge.
 */
public final class Collector implements AutoCloseable {
    private static final long POLL_MS = 1_000;
    private static final long FASTEST_GPU_POLL_MS = 200;
    /** A reading this long after an end shows that no further step of the job follows, and lets its report go. */
    private static final long AFTER_END_MS = 1_200;

    private static final long INVENTORY_MS = 60_000;
    /** A storm of changes is taken in batches this far apart. */
    private static final long REST_MS = 2;

    private final Node node;
    private final NodeClock clock;
    private final Gpus gpus;
    private final Jobs jobs;
    private final Consumer<NodeSample> samples;
    private final String id = UUID.randomUUID().toString();
    private long sequence;
    private long readMs;
    private long nextReadMs;
    private long gpusPolledMs;
    private long inventoryMs;

    public Collector(Node node, NodeClock clock, Gpus gpus, Jobs jobs, Consumer<NodeSample> samples) {
        this.node = node;
        this.clock = clock;
        this.gpus = gpus;
        this.jobs = jobs;
        this.samples = samples;
        gpusPolledMs = clock.nowMs();
        inventoryMs = gpusPolledMs;
    }

    /** Reads until the thread is interrupted, and then once more. */
    public void run() {
        try {
            while (true) {
                jobs.awaitChange(step());
                Thread.sleep(REST_MS);
            }
        } catch (InterruptedException stop) {
            read();
        }
    }

    /** Does what is due, and returns how long there is until more is. */
    private synchronized long step() {
        long pollMs = Math.min(POLL_MS, node.interval().toMillis());
        long nowMs = clock.nowMs();
        boolean youngJobDue = jobs.nextDueMs(pollMs) <= nowMs;
        if (jobs.poll(nowMs, pollMs) || nowMs >= nextReadMs) {
            read();
        } else if (nowMs - gpusPolledMs >= (youngJobDue ? FASTEST_GPU_POLL_MS : pollMs)) {
            pollGpus(nowMs);
        }
        long dueMs = Math.min(jobs.nextDueMs(pollMs), Math.min(gpusPolledMs + pollMs, nextReadMs));
        return dueMs - clock.nowMs();
    }

    /** Makes a change and takes the reading that shows it, with no other reading between. */
    public synchronized Instant read(Runnable change) {
        change.run();
        return read();
    }

    /** Takes a reading now, and returns its time. */
    public synchronized Instant read() {
        readMs = Math.max(clock.nowMs(), readMs + 1);
        gpus.readCounters();
        jobs.pollAll(readMs);
        pollGpus(readMs);
        NodeSample sample = presence();
        sample.setSequence(++sequence);
        Reading reading = new Reading(readMs, gpus.take(), jobs.take());
        sample.setReadings(List.of(reading));
        boolean afterEnd = reading.getJobs().stream().anyMatch(JobReading::getEnded);
        nextReadMs = readMs + Math.min(node.interval().toMillis(), afterEnd ? AFTER_END_MS : Long.MAX_VALUE);
        samples.accept(sample);
        if (readMs - inventoryMs >= INVENTORY_MS) {
            gpus.refreshInventory();
            inventoryMs = readMs;
        }
        jobs.wake(); // A new job may be due before the sleep would end.
        return Instant.ofEpochMilli(readMs);
    }

    private void pollGpus(long nowMs) {
        gpus.poll(nowMs - gpusPolledMs, jobs::jobOf);
        gpusPolledMs = nowMs;
    }

    /** A sample without readings. */
    public synchronized NodeSample presence() {
        return NodeSample.newBuilder()
                .setCluster(node.cluster())
                .setHost(node.host())
                .setRack(node.rack())
                .setCollectorId(id)
                .setSequence(0)
                .setBootId(clock.bootId())
                .setBootedAtMs(clock.bootedAtMs())
                .setIntervalMs((int) node.interval().toMillis())
                .setDriverState(gpus.state())
                .setDriverVersion(gpus.driverVersion())
                .setGpus(gpus.inventory())
                .build();
    }

    @Override
    public synchronized void close() {
        jobs.close();
        gpus.close();
    }
}
