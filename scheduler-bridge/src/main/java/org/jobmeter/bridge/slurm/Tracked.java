package org.jobmeter.bridge.slurm;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.function.Consumer;
import org.jobmeter.bridge.Events;
import org.jobmeter.schemas.EventKind;
import org.jobmeter.schemas.Job;
import org.jobmeter.schemas.JobEvent;
import org.jobmeter.schemas.JobState;
import org.jobmeter.schemas.Outcome;
import org.jobmeter.schemas.Placement;
import org.jspecify.annotations.Nullable;

/** One run that the bridge follows, and the events that each new listing of it amounts to. */
final class Tracked {
    /** How long a finish waits for Slurm's totals before it goes without them. */
    static final Duration PATIENCE = Duration.ofSeconds(30);

    private enum Phase {
        NEW,
        PENDING,
        RUNNING,
        /** Its end has been told, and its outcome has not. */
        ENDED,
        /** Its outcome has been told without Slurm's totals, which may yet come. */
        PROVISIONAL,
        FINISHED
    }

    private Phase phase = Phase.NEW;
    private Listed last;
    private Job job;
    private @Nullable Placement placement;
    private @Nullable Instant changedAt;
    private @Nullable Instant resizedAt;
    private boolean suspended;
    private Instant seenAt;
    private Instant endedAt;
    private Instant endToldAt;

    Tracked(Listed first, Instant now) {
        last = first;
        job = first.job();
        seenAt = now;
        endedAt = now;
        endToldAt = now;
    }

    Job job() {
        return job;
    }

    boolean isLive() {
        return phase == Phase.PENDING || phase == Phase.RUNNING;
    }

    boolean isRunning() {
        return phase == Phase.RUNNING;
    }

    boolean awaitsOutcome() {
        return phase == Phase.ENDED;
    }

    boolean awaitsTotals() {
        return phase == Phase.ENDED || phase == Phase.PROVISIONAL;
    }

    /** When it ended, or was last seen running. */
    Instant lastAlive() {
        return isLive() ? seenAt : endedAt;
    }

    boolean wasResized() {
        return resizedAt != null;
    }

    /** After a resize, sacct's record of the run begins at the resize. */
    boolean continuesAs(Listed record) {
        return record.job().getJobId().equals(job.getJobId())
                && Objects.equals(resizedAt, record.job().getStartedAt());
    }

    /** Takes in the controller's listing. */
    void queued(Listed listed, Instant now, Consumer<JobEvent> events) {
        Instant end = listed.endedAt();
        if (phase == Phase.NEW || isLive()) {
            if (phase == Phase.NEW) {
                submit(listed, events);
            }
            if (listed.job().getStartedAt() != null) {
                run(listed, events);
            } else if (phase == Phase.RUNNING && end == null) { // It is being requeued.
                Instant requeuedAt = requireNonNullElse(listed.changedAt(), now);
                end(requeuedAt.isAfter(now) ? now : requeuedAt, now, events);
            } else if (end == null) {
                await(listed, now, events);
            }
            seenAt = now;
            if (end != null) {
                end(end, now, events);
            }
        }
        last = listed;
    }

    private void submit(Listed listed, Consumer<JobEvent> events) {
        Job waiting = Job.newBuilder(listed.job()).setStartedAt(null).build();
        if (waiting.getSubmittedAt() != null) {
            EventKind kind = waiting.getAttempt() > 1 ? EventKind.REQUEUED : EventKind.SUBMITTED;
            boolean pending = listed.job().getStartedAt() == null;
            events.accept(Events.because(
                    pending ? listed.reason() : null, Events.of(kind, waiting.getSubmittedAt(), waiting, null)));
        }
        phase = Phase.PENDING;
    }

    private void await(Listed listed, Instant now, Consumer<JobEvent> events) {
        job = listed.job();
        if (!Objects.equals(listed.reason(), last.reason())) {
            events.accept(Events.because(listed.reason(), Events.of(EventKind.PENDING_REASON, now, job, null)));
        }
    }

    private void run(Listed listed, Consumer<JobEvent> events) {
        if (phase == Phase.PENDING) {
            phase = Phase.RUNNING;
            job = listed.job();
            placement = listed.placement();
            resizedAt = listed.resizedAt();
            events.accept(Events.of(EventKind.STARTED, start(), job, placement));
        }
        // Slurm moves the start once powered-down nodes have booted. The run keeps the one that it was known by.
        job = Job.newBuilder(listed.job()).setStartedAt(start()).build();
        if (listed.endedAt() != null) {
            return;
        }
        Instant resized = listed.resizedAt();
        if (resized != null && !resized.equals(resizedAt)) {
            resize(resized, requireNonNull(listed.placement()), events);
        }
        Instant changed = listed.changedAt();
        if (changed != null
                && (!changed.equals(changedAt) || suspended != listed.flags().contains("SUSPENDED"))) {
            changedAt = changed;
            suspended = listed.flags().contains("SUSPENDED");
            events.accept(Events.of(
                    suspended ? EventKind.SUSPENDED : EventKind.RESUMED, notBeforeStart(changed), job, placement));
        }
    }

    private void resize(Instant at, Placement now, Consumer<JobEvent> events) {
        events.accept(Events.resized(notBeforeStart(at), job, requireNonNull(placement), now));
        placement = now;
        resizedAt = at;
    }

    /** Tells the hosts at once, so that progress need not wait for the outcome. */
    void end(Instant at, Instant now, Consumer<JobEvent> events) {
        endedAt = notBeforeStart(at);
        endToldAt = now;
        phase = Phase.ENDED;
        if (job.getStartedAt() != null) {
            events.accept(Events.of(EventKind.ENDED, endedAt, job, placement));
        }
    }

    /** Takes in sacct's record of the ended run. */
    void accounted(Listed record, Instant now, Consumer<JobEvent> events) {
        Instant end = record.endedAt();
        if (end == null || phase == Phase.FINISHED) {
            return;
        }
        if (job.getStartedAt() == null) {
            job = phase == Phase.NEW || record.job().getStartedAt() != null ? record.job() : job;
            placement = record.placement();
        } else if (placement == null) {
            placement = record.placement();
        }
        if (!awaitsTotals()) {
            end(end, now, events);
        }
        endedAt = notBeforeStart(end);
        if (record.settled() || isOverdue(now)) {
            // sacct's totals for a resized run may cover only its last part; the hosts' own sum then prevails.
            finish(record.outcome(), record.settled() ? Phase.FINISHED : Phase.PROVISIONAL, events);
        }
    }

    /** Tells the outcome as the controller gave it, if sacct has none to add or is taking too long. */
    void conclude(boolean hasAccounting, boolean requeued, Instant now, Consumer<JobEvent> events) {
        boolean neverRan = job.getStartedAt() == null;
        boolean known = last.endedAt() != null;
        if (phase == Phase.ENDED && (isOverdue(now) || neverRan || (!hasAccounting && (last.settled() || !known)))) {
            Outcome outcome = known
                    ? last.outcome()
                    : Outcome.newBuilder()
                            .setState(
                                    requeued || last.flags().contains("PENDING") ? JobState.REQUEUED : JobState.UNKNOWN)
                            .build();
            finish(outcome, hasAccounting && !neverRan ? Phase.PROVISIONAL : Phase.FINISHED, events);
        }
    }

    private void finish(Outcome outcome, Phase next, Consumer<JobEvent> events) {
        if (next != phase) {
            String reason = last.endedAt() == null ? null : last.reason();
            events.accept(Events.because(reason, Events.finished(endedAt, job, placement, outcome)));
        }
        phase = next;
    }

    private boolean isOverdue(Instant now) {
        return !now.isBefore(endToldAt.plus(PATIENCE));
    }

    private Instant start() {
        return requireNonNull(job.getStartedAt());
    }

    private Instant notBeforeStart(Instant at) {
        return job.getStartedAt() != null && at.isBefore(start()) ? start() : at;
    }
}
