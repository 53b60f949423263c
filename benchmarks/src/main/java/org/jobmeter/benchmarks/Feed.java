package org.jobmeter.benchmarks;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.avro.specific.SpecificRecord;
import org.jobmeter.schemas.NodeSample;
import org.jobmeter.simulator.Fleet;
import org.jspecify.annotations.Nullable;

/** Sends a fleet's records to a contender, none before its time. Each node's go in order, on one of a few threads. */
final class Feed implements AutoCloseable {
    private static final int THREADS = 8;
    private static final int IN_FLIGHT = 256;

    private final Fleet fleet;
    private final Contender contender;
    private final List<ExecutorService> senders = Stream.generate(Executors::newSingleThreadExecutor)
            .limit(THREADS + 1)
            .toList();
    private final Semaphore room = new Semaphore(IN_FLIGHT);
    private final AtomicReference<@Nullable RuntimeException> failure = new AtomicReference<>();
    private Consumer<List<SpecificRecord>> onSent = records -> {};
    private long readings;

    Feed(Fleet fleet, Contender contender) {
        this.fleet = fleet;
        this.contender = contender;
    }

    void onSent(Consumer<List<SpecificRecord>> listener) {
        onSent = listener;
    }

    long readings() {
        return readings;
    }

    /** Sends so much of the fleet's time, at most so many times faster than it passes. */
    void send(Duration length, double speed) throws InterruptedException {
        long fromMs = fleet.nextMs();
        long beganMs = System.currentTimeMillis();
        while (fleet.nextMs() < fromMs + length.toMillis()) {
            long earlyMs = Math.max(fleet.nextMs(), beganMs + Math.round((fleet.nextMs() - fromMs) / speed))
                    - System.currentTimeMillis();
            if (earlyMs > 0) {
                Thread.sleep(earlyMs);
            }
            List<SpecificRecord> records = fleet.next();
            int lane = THREADS;
            if (records.get(0) instanceof NodeSample sample) {
                readings += sample.getReadings().size();
                lane = Math.floorMod(sample.getHost().hashCode(), THREADS);
            }
            room.acquire();
            senders.get(lane).execute(() -> send(records));
        }
        room.acquire(IN_FLIGHT);
        room.release(IN_FLIGHT);
        RuntimeException failed = failure.get();
        if (failed != null) {
            throw failed;
        }
    }

    private void send(List<SpecificRecord> records) {
        try {
            contender.send(records);
            onSent.accept(records);
        } catch (RuntimeException e) {
            failure.set(e);
        } finally {
            room.release();
        }
    }

    @Override
    public void close() {
        senders.forEach(ExecutorService::shutdownNow);
    }
}
