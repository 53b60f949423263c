package org.jobmeter.collector.gpu;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jobmeter.schemas.Failure;
import org.jobmeter.schemas.Outage;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes a native library's calls on one thread of their own. A wedged driver never returns and cannot be interrupted,
 * so the caller stops waiting instead. Nothing more is started until the call is back, and its late answer is dropped.
 */
final class Watchdog implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Watchdog.class);

    private final String name;
    private final ExecutorService thread;
    private final Outage outage;
    private Future<?> last = CompletableFuture.completedFuture(null);

    Watchdog(String name) {
        this.name = name;
        outage = new Outage(LOG, name + " answers again.");
        thread = Executors.newSingleThreadExecutor(work -> {
            Thread caller = new Thread(work, name);
            caller.setDaemon(true);
            return caller;
        });
    }

    boolean isStuck() {
        return !last.isDone();
    }

    /** The answer, if it comes in time. An interrupt does not end the wait, so that a last reading is whole. */
    <T> Optional<T> ask(Duration patience, Supplier<T> calls) {
        if (isStuck()) {
            return Optional.empty();
        }
        Future<T> answer = thread.submit(calls::get);
        last = answer;
        long deadline = System.nanoTime() + patience.toNanos();
        boolean interrupted = false;
        try {
            while (true) {
                try {
                    T value = answer.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
                    outage.succeeded();
                    return Optional.of(value);
                } catch (InterruptedException e) {
                    interrupted = true;
                }
            }
        } catch (TimeoutException e) {
            outage.failed(new Failure(name + " has not answered in " + patience.toSeconds() + " s"));
        } catch (ExecutionException e) {
            outage.failed(Failure.of("cannot read from " + name, e));
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
        return Optional.empty();
    }

    @Override
    public void close() {
        thread.shutdown();
    }
}
