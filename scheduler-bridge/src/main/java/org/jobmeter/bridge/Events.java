package org.jobmeter.bridge;

import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jobmeter.schemas.EventKind;
import org.jobmeter.schemas.HostName;
import org.jobmeter.schemas.HostPlacement;
import org.jobmeter.schemas.Job;
import org.jobmeter.schemas.JobEvent;
import org.jobmeter.schemas.JobState;
import org.jobmeter.schemas.Outcome;
import org.jobmeter.schemas.Placement;
import org.jspecify.annotations.Nullable;

/** Makes job events. */
public final class Events {
    private Events() {}

    public static JobEvent of(EventKind kind, Instant at, Job job, @Nullable Placement placement) {
        return new JobEvent(kind, at, job, placement, List.of(), null, null, false);
    }

    public static JobEvent finished(Instant at, Job job, @Nullable Placement placement, Outcome outcome) {
        JobEvent event = of(EventKind.FINISHED, at, job, placement);
        event.setOutcome(outcome);
        return event;
    }

    public static JobEvent resized(Instant at, Job job, Placement before, Placement after) {
        Set<String> kept = after.getHosts().stream()
                .map(host -> HostName.shortName(host.getHost()))
                .collect(Collectors.toSet());
        JobEvent event = of(EventKind.RESIZED, at, job, after);
        event.setReleasedHosts(before.getHosts().stream()
                .map(HostPlacement::getHost)
                .filter(host -> !kept.contains(HostName.shortName(host)))
                .toList());
        return event;
    }

    /** A run as a saved file has it, ended or not, at its end or the last time that the file gives. */
    public static JobEvent imported(Job job, @Nullable Placement placement, Outcome outcome, @Nullable Instant at) {
        boolean live =
                Set.of(JobState.PENDING, JobState.RUNNING, JobState.SUSPENDED).contains(outcome.getState());
        EventKind kind =
                !live ? EventKind.FINISHED : job.getStartedAt() == null ? EventKind.SUBMITTED : EventKind.STARTED;
        Instant time = Stream.of(at, job.getStartedAt(), live ? job.getSubmittedAt() : null)
                .filter(Objects::nonNull)
                .max(Comparator.naturalOrder())
                .orElse(Instant.EPOCH);
        return new JobEvent(kind, time, job, placement, List.of(), null, outcome, true);
    }

    public static JobEvent because(@Nullable String reason, JobEvent event) {
        event.setReason(reason);
        return event;
    }
}
