package org.jobmeter.reports;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import org.jobmeter.schemas.EventKind;
import org.jobmeter.schemas.GpuGrant;
import org.jobmeter.schemas.HostPlacement;
import org.jobmeter.schemas.JobEvent;
import org.jobmeter.schemas.JobReport;
import org.jobmeter.schemas.JobState;
import org.jobmeter.schemas.Placement;
import org.jobmeter.schemas.Request;
import org.jobmeter.schemas.Units;
import org.jobmeter.store.Availability;
import org.jspecify.annotations.Nullable;

/**
 * What the scheduler did with one run. The names are those of the JSON.
 *
 * @param waits each reason for which it waited, in order
 * @param meanwhile the matching GPUs while it waited; null if it did not, or nothing is known of them
 */
public record Story(
        String run_id,
        String job_id,
        int attempt,
        JobState state,
        @Nullable String reason,
        @Nullable String queue,
        Request request,
        List<Wait> waits,
        @Nullable Availability meanwhile,
        @Nullable Placement placement,
        List<Step> steps) {
    /** A null reason is one that the scheduler did not give, or that no poll saw. */
    public record Wait(@Nullable String reason, Instant from, double seconds) {}

    /** Something that happened. */
    public record Step(Instant at, EventKind kind, @Nullable String detail) {}

    /**
     * Tells it from the report, and from the events where there are any.
     *
     * @param events those under the run's id and under the id that it had while it waited
     * @param gpus what is known of the matching GPUs between two times
     */
    public static Story of(
            JobReport report,
            List<JobEvent> events,
            Instant now,
            BiFunction<Instant, Instant, Optional<Availability>> gpus) {
        List<JobEvent> own = events.stream()
                .filter(event ->
                        event.getJob().getStartedAt() != null || event.getJob().getAttempt() == report.getAttempt())
                .toList();
        Optional<JobEvent> requeue = own.stream()
                .filter(event -> event.getKind() == EventKind.REQUEUED)
                .findFirst();
        Instant from = requeue.map(JobEvent::getAt).orElse(report.getSubmittedAt());
        Instant until = requireNonNullElse(report.getStartedAt(), requireNonNullElse(report.getEndedAt(), now));
        List<Step> steps = new ArrayList<>();
        Optional.ofNullable(from)
                .ifPresent(at ->
                        steps.add(new Step(at, requeue.isPresent() ? EventKind.REQUEUED : EventKind.SUBMITTED, null)));
        Optional.ofNullable(report.getStartedAt()).ifPresent(at -> steps.add(new Step(at, EventKind.STARTED, null)));
        own.stream()
                .filter(event -> Set.of(EventKind.SUSPENDED, EventKind.RESUMED, EventKind.RESIZED)
                        .contains(event.getKind()))
                .forEach(event -> steps.add(new Step(event.getAt(), event.getKind(), detail(event))));
        Optional.ofNullable(report.getEndedAt())
                .ifPresent(at -> steps.add(new Step(
                        at,
                        EventKind.FINISHED,
                        report.getState() + (report.getReason() == null ? "" : " (" + report.getReason() + ")"))));
        boolean waitedForGpus = from != null
                && until.isAfter(from)
                && requireNonNullElse(report.getRequest().getGpus(), requireNonNullElse(report.getGpuCount(), 0)) > 0;
        return new Story(
                report.getRunId(),
                report.getJobId(),
                report.getAttempt(),
                report.getState(),
                report.getReason(),
                report.getQueue(),
                report.getRequest(),
                from == null ? List.of() : waits(own, from, until),
                waitedForGpus && from != null ? gpus.apply(from, until).orElse(null) : null,
                own.stream()
                        .map(JobEvent::getPlacement)
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElseGet(() -> placement(report)),
                steps);
    }

    private static @Nullable String detail(JobEvent event) {
        Placement placement = event.getPlacement();
        return event.getKind() == EventKind.RESIZED && placement != null
                ? "to " + Units.count(placement.getHosts().size(), "host")
                : event.getReason();
    }

    private static List<Wait> waits(List<JobEvent> events, Instant from, Instant until) {
        List<Wait> waits = new ArrayList<>();
        Instant since = from;
        String reason = null;
        for (JobEvent event : events) {
            boolean waiting = event.getJob().getStartedAt() == null && event.getKind() != EventKind.FINISHED;
            if (waiting
                    && event.getReason() != null
                    && !event.getReason().equals(reason)
                    && !event.getAt().isAfter(until)) {
                Instant at = event.getAt().isBefore(since) ? since : event.getAt();
                waits.add(new Wait(reason, since, Duration.between(since, at).toMillis() / 1000.0));
                since = at;
                reason = event.getReason();
            }
        }
        waits.add(new Wait(reason, since, Duration.between(since, until).toMillis() / 1000.0));
        waits.removeIf(wait -> wait.seconds() <= 0);
        return waits;
    }

    /** An accounting file's runs are stored without their events. */
    private static @Nullable Placement placement(JobReport report) {
        List<HostPlacement> hosts = report.getHostUsage().stream()
                .map(host -> new HostPlacement(
                        host.getHost(),
                        host.getCores(),
                        null,
                        report.getGpus().stream()
                                .filter(gpu -> host.getHost().equals(gpu.getHost()))
                                .map(gpu -> new GpuGrant(
                                        gpu.getSchedulerId(), gpu.getUuid(), gpu.getModel(), null, null, false))
                                .toList()))
                .toList();
        return hosts.isEmpty() ? null : new Placement(report.getCores(), report.getGpuCount(), hosts);
    }
}
