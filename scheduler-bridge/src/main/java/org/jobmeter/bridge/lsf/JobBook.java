package org.jobmeter.bridge.lsf;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jobmeter.bridge.Events;
import org.jobmeter.schemas.EventKind;
import org.jobmeter.schemas.HostName;
import org.jobmeter.schemas.Job;
import org.jobmeter.schemas.JobEvent;
import org.jobmeter.schemas.JobState;
import org.jobmeter.schemas.Placement;
import org.jobmeter.schemas.RunId;
import org.jspecify.annotations.Nullable;

/**
 * The runs of an LSF cluster, and the events that changes to them amount to. A start or a finish is told at
 * {@link #flush}, when the several records that describe it have all been read. Hearing something again changes nothing.
 */
final class JobBook {
    /** How long a start waits for the ids of its GPUs, which LSF posts a moment after it. */
    private static final Duration ID_PATIENCE = Duration.ofSeconds(30);

    private final LsfSite site;
    private final Consumer<JobEvent> events;
    /** The latest run of each job. */
    private final Map<String, LsfJob> jobs = new LinkedHashMap<>();

    private final Set<LsfJob> starting = new LinkedHashSet<>();
    private final Set<LsfJob> finishing = new LinkedHashSet<>();
    private final Set<LsfJob> submitted = new HashSet<>();

    JobBook(LsfSite site, Consumer<JobEvent> events) {
        this.site = site;
        this.events = events;
    }

    /** An element of an array is known through the array's submission. */
    @Nullable
    LsfJob find(String id) {
        LsfJob array = id.endsWith("]") && !jobs.containsKey(id) ? jobs.get(id.substring(0, id.indexOf('['))) : null;
        if (array != null) {
            jobs.put(id, array.again(id));
        }
        return jobs.get(id);
    }

    /** An array itself never runs, so only its elements are told of. */
    void submit(LsfJob job, boolean array) {
        LsfJob known = jobs.get(job.id);
        if (known == null || !Objects.equals(known.submittedAt, job.submittedAt)) {
            if (known != null && array) {
                jobs.keySet().removeIf(id -> id.startsWith(job.id + "["));
            }
            jobs.put(job.id, job);
            if (!array) {
                tellSubmission(job);
            }
        }
    }

    private void tellSubmission(LsfJob job) {
        if (job.submittedAt != null && submitted.add(job) && job.attempt == 1) {
            events.accept(Events.of(
                    EventKind.SUBMITTED,
                    job.submittedAt,
                    Job.newBuilder(job.job(site)).setStartedAt(null).build(),
                    null));
        }
    }

    void await(LsfJob job, String reason, Instant at) {
        tellSubmission(job);
        if (job.state == JobState.PENDING && !reason.equals(job.reason)) {
            job.reason = reason;
            events.accept(Events.because(reason, Events.of(EventKind.PENDING_REASON, at, job.job(site), null)));
        }
    }

    /** Returns the run that starts, for the caller to place; null if this start is old news. */
    @Nullable
    LsfJob start(LsfJob job, Instant at) {
        if (job.startedAt != null && !at.isAfter(job.startedAt)) {
            return null;
        }
        LsfJob run = job.startedAt == null && job.endedAt == null ? job : requeue(job, at);
        tellSubmission(run);
        run.startedAt = at;
        run.state = JobState.RUNNING;
        run.reason = null;
        starting.add(run);
        return run;
    }

    /** Ends the run if need be, and returns the one that waits in its place. */
    LsfJob requeue(LsfJob job, Instant at) {
        if (job.endedAt == null) {
            job.end(at, false, null);
            finishing.add(job);
        }
        if (finishing.contains(job) && job.state == JobState.FAILED) {
            job.state = JobState.REQUEUED;
        }
        tell(job);
        LsfJob next = job.again(job.id);
        jobs.put(next.id, next);
        submitted.add(next);
        events.accept(Events.of(EventKind.REQUEUED, at, next.job(site), null));
        return next;
    }

    void suspend(LsfJob job, boolean suspended, Instant at, @Nullable String reason) {
        if (job.state == (suspended ? JobState.RUNNING : JobState.SUSPENDED)
                && !at.isBefore(requireNonNull(job.startedAt))) {
            tell(job);
            job.state = suspended ? JobState.SUSPENDED : JobState.RUNNING;
            events.accept(Events.because(
                    reason,
                    Events.of(
                            suspended ? EventKind.SUSPENDED : EventKind.RESUMED,
                            at,
                            job.job(site),
                            job.placement(site))));
        }
    }

    /** A live run that bjobs shows on other slots than the last time has been resized. */
    void compare(LsfJob job, LsfJob listed, Instant at) {
        if (!job.listedSlots.isEmpty() && !job.listedSlots.equals(listed.slots)) {
            tell(job);
            Placement before = requireNonNull(job.placement(site));
            Map<String, String> spellings = new HashMap<>();
            job.slots.keySet().forEach(host -> spellings.put(HostName.shortName(host), host));
            job.slots.clear();
            listed.slots.forEach(
                    (host, count) -> job.slots.put(spellings.getOrDefault(HostName.shortName(host), host), count));
            job.gpus.putAll(listed.gpus);
            events.accept(Events.resized(at, job.job(site), before, requireNonNull(job.placement(site))));
        }
        job.listedSlots = listed.slots;
    }

    /** The caller has ended the run. */
    void ended(LsfJob job) {
        finishing.add(job);
    }

    /** Takes a record that describes a finished run in full. What else is known of the run is kept. */
    void finished(LsfJob job) {
        LsfJob known = jobs.get(job.id);
        boolean same = known != null && Objects.equals(known.submittedAt, job.submittedAt);
        if (known != null
                && same
                && (known.startedAt == null
                        ? known.endedAt == null || job.startedAt == null
                        : known.startedAt.equals(job.startedAt))) {
            boolean told = known.startedAt != null && !starting.remove(known);
            job.attempt = known.attempt;
            job.group = known.group;
            job.gpuOptions = known.gpuOptions;
            job.gpus.putAll(known.gpus);
            if (!told && job.startedAt != null) {
                starting.add(job);
            }
            finishing.remove(known);
            submitted.remove(known);
            jobs.put(job.id, job);
        } else if (!same) {
            jobs.put(job.id, job);
        }
        finishing.add(job);
    }

    /** Tells of a finished run at once, and keeps nothing of it. */
    void finishedForGood(LsfJob job) {
        finishing.add(job);
        tell(job);
    }

    private void tell(LsfJob job) {
        if (starting.remove(job)) {
            events.accept(
                    Events.of(EventKind.STARTED, requireNonNull(job.startedAt), job.job(site), job.placement(site)));
        }
        if (finishing.remove(job)) {
            submitted.remove(job);
            events.accept(Events.because(
                    job.reason,
                    Events.finished(requireNonNull(job.endedAt), job.job(site), job.placement(site), job.outcome())));
        }
    }

    /** Tells the starts and finishes, and returns the earliest start that still waits for its GPUs' ids. */
    Optional<Instant> flush(Instant now) {
        List.copyOf(finishing).forEach(this::tell);
        List.copyOf(starting).stream()
                .filter(job ->
                        !job.awaitsGpuIds(site) || requireNonNull(job.startedAt).isBefore(now.minus(ID_PATIENCE)))
                .forEach(this::tell);
        return starting.stream().map(job -> requireNonNull(job.startedAt)).min(Comparator.naturalOrder());
    }

    /** Drops the runs that pass the test, of which there is nothing more to tell. */
    void forget(Predicate<LsfJob> test) {
        jobs.values().removeIf(job -> {
            boolean gone = test.test(job) && !starting.contains(job) && !finishing.contains(job);
            if (gone) {
                submitted.remove(job);
            }
            return gone;
        });
    }

    void forget(String id) {
        LsfJob job = jobs.remove(id);
        if (job != null) {
            tell(job);
            submitted.remove(job);
        }
    }

    List<String> liveRuns() {
        return jobs.values().stream()
                .filter(job -> job.endedAt == null)
                .map(job -> RunId.of(job.job(site)))
                .toList();
    }
}
