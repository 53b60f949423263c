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
 * Reads a node. Gauges are polled every few seconds and folded into a reading, which is taken once an interval and at
 * once when a job starts or ends. Between polls it sleeps, and the kernel wakes it for an edge.
 */
public final class Collector implements AutoCloseable {
    private static final long JOB_POLL_MS = 2_500;

    /** The driver keeps the utilization between two polls itself. */
    private static final long GPU_POLL_MS = 5_000;

    private static final long FASTEST_GPU_POLL_MS = 200;
    /** A reading this long after an end shows that no further step of the job follows, and lets its report go. */
    private static final long AFTER_END_MS = 1_200;

    /** A storm of changes is taken in batches this far apart. */
    private static final long REST_MS = 2;

    private final Node node;
    private final NodeClock clock;
    private final Gpus gpus;
    private final Jobs jobs;
    private final Packing packing;
    private final String id = UUID.randomUUID().toString();
    private boolean afterEnd;
    private long readMs;
    private long nextReadMs;
    private long gpusPolledMs;

    public Collector(Node node, NodeClock clock, Gpus gpus, Jobs jobs, Consumer<NodeSample> samples) {
        this.node = node;
        this.clock = clock;
        this.gpus = gpus;
        this.jobs = jobs;
        packing = new Packing(node, samples);
        gpusPolledMs = clock.nowMs();
    }

    /** Reads until the thread is interrupted, and then once more. */
    public void run() {
        try {
            while (true) {
                if (jobs.awaitChange(step())) {
                    Thread.sleep(REST_MS);
                }
            }
        } catch (InterruptedException stop) {
            read();
        }
    }

    /** Does what is due, and returns how long there is until more is. */
    private synchronized long step() {
        long pollMs = Math.min(JOB_POLL_MS, node.interval().toMillis());
        long gpuPollMs = jobs.needsPolling() || gpus.lackCounters() ? pollMs : GPU_POLL_MS;
        long nowMs = clock.nowMs();
        boolean youngJobDue = jobs.nextDueMs(pollMs) <= nowMs;
        if (nowMs >= nextReadMs) {
            jobs.pollChanged(nowMs);
            take(afterEnd);
        } else if (jobs.poll(nowMs, pollMs) || gpus.isPauseChanging()) {
            take(afterEnd);
        } else if (nowMs - gpusPolledMs >= (youngJobDue ? FASTEST_GPU_POLL_MS : gpuPollMs)) {
            pollGpus(nowMs);
        }
        long dueMs = Math.min(jobs.nextDueMs(pollMs), Math.min(gpusPolledMs + gpuPollMs, nextReadMs));
        return dueMs - clock.nowMs();
    }

    /** Makes a change and takes the reading that shows it, with no other reading between. */
    public synchronized Instant read(Runnable change) {
        change.run();
        Instant at = read();
        jobs.wake(); // A new job may be due before the sleep would end.
        return at;
    }

    /** Takes a reading now, sends it, and returns its time. */
    public synchronized Instant read() {
        return take(true);
    }

    private Instant take(boolean urgent) {
        readMs = Math.max(clock.nowMs(), readMs + 1);
        gpus.readCounters();
        jobs.pollAll(readMs);
        pollGpus(readMs);
        Reading reading = new Reading(readMs, 1, gpus.take(), jobs.take());
        afterEnd = reading.getJobs().stream().anyMatch(JobReading::getEnded);
        nextReadMs = readMs + Math.min(node.interval().toMillis(), afterEnd ? AFTER_END_MS : Long.MAX_VALUE);
        packing.add(
                presence(),
                reading,
                urgent || afterEnd || reading.getJobs().stream().anyMatch(JobReading::getStarted));
        if (gpus.follow(readMs)) {
            nextReadMs = readMs;
        }

        return Instant.ofEpochMilli(readMs);
    }

    private void pollGpus(long nowMs) {
        gpus.poll(nowMs - gpusPolledMs, jobs::jobOf);
        gpusPolledMs = nowMs;
    }

    /** A sample without readings. */
    public synchronized NodeSample presence() {
        return new NodeSample(
                node.cluster(),
                node.host(),
                id,
                0L,
                clock.bootId(),
                clock.bootedAtMs(),
                null,
                (int) node.interval().toMillis(),
                0L,
                node.rack(),
                gpus.state(),
                gpus.driverVersion(),
                gpus.inventory(),
                List.of());
    }

    @Override
    public synchronized void close() {
        jobs.close();
        gpus.close();
    }
}
