package org.jobmeter.bridge;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.apache.avro.specific.SpecificRecord;
import org.jobmeter.schemas.BridgeProgress;
import org.jobmeter.schemas.Censuses;
import org.jobmeter.schemas.Failure;
import org.jobmeter.schemas.JobEvent;
import org.jobmeter.schemas.Outage;
import org.jobmeter.schemas.PrivateFiles;
import org.jobmeter.schemas.Publisher;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Polls a scheduler, and follows each poll's events with the progress that they amount to. */
public final class Bridge {
    private static final Logger LOG = LoggerFactory.getLogger(Bridge.class);
    private static final Duration CENSUS_EVERY = Duration.ofMinutes(1);

    private final String cluster;
    private final EventSource source;
    private final Publisher publisher;
    private final Clock clock;
    private final @Nullable Path checkpoint;
    private final Pacing pacing = new Pacing();
    private final Semaphore nudges = new Semaphore(0);
    private final Outage polling = new Outage(LOG, "The scheduler answers again.");
    private final Outage publishing = new Outage(LOG, "Kafka takes events again.");
    private @Nullable Instant through;
    private Instant lastCensus = Instant.EPOCH;

    /** The checkpoint file holds the progress, so that a restart knows from when to catch up. */
    public Bridge(String cluster, EventSource source, Publisher publisher, Clock clock, @Nullable Path checkpoint) {
        this.cluster = cluster;
        this.source = source;
        this.publisher = publisher;
        this.clock = clock;
        this.checkpoint = checkpoint;
        try {
            if (checkpoint != null && Files.exists(checkpoint)) {
                through = Instant.parse(Files.readString(checkpoint).strip());
            }
        } catch (IOException | DateTimeParseException e) {
            throw Failure.of("cannot read the bridge's checkpoint " + checkpoint, e);
        }
    }

    /** Polls until the thread is interrupted. */
    public void run(Duration interval, Runnable afterEachPoll) throws InterruptedException {
        while (true) {
            Instant reached = polling.outlast(() -> poll(() -> pacing.isProgressDue(System.nanoTime() / 1_000_000)));
            afterEachPoll.run();
            Duration pause = pacing.pause(interval, clock.instant(), reached);
            if (nudges.tryAcquire(pause.toMillis(), TimeUnit.MILLISECONDS)) {
                Thread.sleep(Pacing.TRAIL.toMillis()); // Also bounds the rate of polls when jobs come in a storm.
                nudges.drainPermits();
            }
        }
    }

    /** Asks for a poll now, since a node has seen a job start or end. */
    public void nudge() {
        nudges.release();
    }

    /** Polls once, and returns the progress. */
    public Instant poll() {
        return poll(() -> true);
    }

    private Instant poll(BooleanSupplier progressDue) {
        Instant began = clock.instant();
        Instant told =
                source.poll(through, this::publishEvents).filter(began::isAfter).orElse(began);
        Instant reached =
                told.minus(Pacing.TRAIL).truncatedTo(ChronoUnit.SECONDS).minusMillis(1);
        boolean due = progressDue.getAsBoolean();
        if (!began.isBefore(lastCensus.plus(CENSUS_EVERY))) {
            publish(census(reached));
            lastCensus = began;
            save(reached);
        } else if (due) {
            publish(List.of(new BridgeProgress(cluster, reached, null)));
        }
        through = reached;
        return reached;
    }

    private List<BridgeProgress> census(Instant reached) {
        return Censuses.of(source.liveRuns()).stream()
                .map(part -> new BridgeProgress(cluster, reached, part))
                .toList();
    }

    private void publishEvents(List<JobEvent> events) {
        pacing.hear(events);
        publish(events);
    }

    private void publish(List<? extends SpecificRecord> records) {
        publishing.outlast(() -> {
            publisher.publish(records);
            return records;
        });
    }

    private void save(Instant reached) {
        try {
            if (checkpoint != null) {
                PrivateFiles.write(checkpoint, reached + "\n");
            }
        } catch (IOException e) {
            LOG.warn("cannot write {}: {}", checkpoint, Failure.describe(e));
        }
    }
}
