package org.jobmeter.schemas;

import dev.failsafe.Failsafe;
import dev.failsafe.RetryPolicy;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.slf4j.Logger;

/** Logs one line when something that is retried starts to fail, and one when it works again. */
public final class Outage {
    private static final Set<Outage> FAILING = ConcurrentHashMap.newKeySet();

    private final Logger log;
    private final String recovery;

    public Outage(Logger log, String recovery) {
        this.log = log;
        this.recovery = recovery;
    }

    /** Whether this process is waiting for anything. */
    public static boolean isAnyFailing() {
        return !FAILING.isEmpty();
    }

    public void failed(Throwable cause) {
        if (FAILING.add(this)) {
            log.warn("{}; trying again until it works", Failure.describe(cause));
        }
    }

    public void succeeded() {
        if (FAILING.remove(this)) {
            log.info(recovery);
        }
    }

    /** Calls until {@link Unavailable} is no longer thrown. Only an interrupt or another kind of exception ends the wait. */
    public <T> T outlast(Supplier<T> attempt) {
        T result = Failsafe.with(this.<T>policy()).get(attempt::get);
        succeeded();
        return result;
    }

    /** The same for work that has no end of its own. */
    public void keepUp(Work work) {
        Failsafe.with(policy()).run(work::run);
    }

    /** Work that an interrupt stops. */
    public interface Work {
        void run() throws InterruptedException;
    }

    private <T> RetryPolicy<T> policy() {
        return RetryPolicy.<T>builder()
                .handleIf(thrown ->
                        thrown instanceof Unavailable && !Thread.currentThread().isInterrupted())
                .withBackoff(Duration.ofMillis(250), Duration.ofSeconds(5))
                .withMaxRetries(-1)
                .onRetryScheduled(event -> failed(event.getLastException()))
                .build();
    }
}
