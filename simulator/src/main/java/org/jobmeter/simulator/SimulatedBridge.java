package org.jobmeter.simulator;

import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.avro.specific.SpecificRecord;
import org.jobmeter.schemas.BridgeProgress;
import org.jobmeter.schemas.Censuses;
import org.jobmeter.schemas.EventKind;
import org.jobmeter.schemas.GpuGrant;
import org.jobmeter.schemas.HostPlacement;
import org.jobmeter.schemas.Job;
import org.jobmeter.schemas.JobEvent;
import org.jobmeter.schemas.JobState;
import org.jobmeter.schemas.Outcome;
import org.jobmeter.schemas.Placement;
import org.jobmeter.schemas.Request;
import org.jobmeter.schemas.RequestScope;
import org.jobmeter.schemas.RunId;
import org.jobmeter.schemas.Scheduler;
import org.jobmeter.schemas.SchedulerTotals;
import org.jspecify.annotations.Nullable;

/** The scheduler's events in whole seconds, each after the poll that would have found it, and the progress. */
record SimulatedBridge(Cluster cluster) {
    private static final long CENSUS_EVERY_MS = 60_000;
    /** A scheduler starts a job a little before its node does, and hears of its end a little after. */
    private static final long LATENCY_MS = 40;

    private static Instant start(long nodeMs) {
        return Instant.ofEpochSecond((nodeMs - LATENCY_MS) / 1000);
    }

    private static Instant end(long nodeMs) {
        return Instant.ofEpochSecond((nodeMs + LATENCY_MS) / 1000);
    }

    Job job(Run run) {
        return Job.newBuilder()
                .setCluster(cluster.name)
                .setScheduler(Scheduler.SLURM)
                .setJobId(run.jobId)
                .setArrayId(run.arrayId)
                .setNodeJobId(run.nodeJobId)
                .setAttempt(run.attempt)
                .setUser(run.user)
                .setGroup(run.project)
                .setProject(run.project)
                .setQueue(run.parts.get(0).seats().isEmpty() ? "cpu" : "gpu")
                .setJobName(run.name)
                .setSubmittedAt(start(run.submittedMs))
                .setStartedAt(start(run.span.fromMs()))
                .setRequest(Request.newBuilder()
                        .setMemoryBytes(run.requestedBytesPerHost * run.parts.size())
                        .setMemoryScope(RequestScope.HOST)
                        .setTimeLimitSeconds(run.limitSeconds)
                        .build())
                .build();
    }

    List<SpecificRecord> records(long pollMs) {
        Deque<JobEvent> events = cluster.runs.stream()
                .flatMap(run -> events(run).stream())
                .sorted(Comparator.comparing(JobEvent::getAt))
                .collect(Collectors.toCollection(ArrayDeque::new));
        Map<String, Span> spans = new HashMap<>();
        cluster.runs.forEach(run -> spans.put(
                RunId.of(job(run)),
                new Span(
                        start(run.submittedMs).toEpochMilli(),
                        end(run.span.toMs()).toEpochMilli())));
        List<SpecificRecord> records = new ArrayList<>();
        long censusMs = 0;
        for (long atMs = cluster.span.fromMs(); atMs < cluster.span.toMs() + 2 * pollMs + 10_000; atMs += pollMs) {
            Instant through = Instant.ofEpochMilli(atMs / 1000 * 1000 - 1);
            while (!events.isEmpty() && !events.getFirst().getAt().isAfter(through)) {
                records.add(events.removeFirst());
            }
            if (atMs - censusMs < CENSUS_EVERY_MS) {
                records.add(new BridgeProgress(cluster.name, through, null));
            } else {
                censusMs = atMs;
                Censuses.of(live(spans, through.toEpochMilli()))
                        .forEach(part -> records.add(new BridgeProgress(cluster.name, through, part)));
            }
        }
        return records;
    }

    private static List<String> live(Map<String, Span> spans, long atMs) {
        List<String> runIds = new ArrayList<>();
        spans.forEach((runId, span) -> {
            if (span.contains(atMs)) {
                runIds.add(runId);
                runIds.add(RunId.whileWaiting(runId));
            }
        });
        return runIds;
    }

    private List<JobEvent> events(Run run) {
        Job job = job(run);
        List<JobEvent> events = new ArrayList<>();
        events.add(event(
                EventKind.SUBMITTED,
                start(run.submittedMs),
                Job.newBuilder(job).setStartedAt(null).build(),
                null));
        if (run.startTold) {
            events.add(event(EventKind.STARTED, start(run.span.fromMs()), job, placement(run, run.span.fromMs())));
            resizes(run, job).forEach(events::add);
        }
        Span suspension = run.suspension;
        if (run.startTold && suspension != null) {
            events.add(event(EventKind.SUSPENDED, end(suspension.fromMs()), job, placement(run, suspension.fromMs())));
            events.add(event(EventKind.RESUMED, end(suspension.toMs()), job, placement(run, suspension.toMs())));
        }
        if (run.finishTold && run.span.toMs() <= cluster.span.toMs()) {
            // Schedulers miss a little of the CPU time.
            SchedulerTotals totals = SchedulerTotals.newBuilder()
                    .setCpuSeconds(0.98 * Truth.cpuSeconds(run))
                    .build();
            JobEvent finish = event(EventKind.FINISHED, end(run.span.toMs()), job, placement(run, run.span.toMs() - 1));
            finish.setOutcome(new Outcome(run.state, run.state == JobState.COMPLETED ? 0 : 1, totals));
            events.add(finish);
        }
        return events;
    }

    private static Stream<JobEvent> resizes(Run run, Job job) {
        return run.parts.stream()
                .flatMap(part -> Stream.of(part.span().fromMs(), part.span().toMs()))
                .filter(atMs -> atMs > run.span.fromMs() && atMs < run.span.toMs())
                .distinct()
                .map(atMs -> {
                    JobEvent resize = event(EventKind.RESIZED, end(atMs), job, placement(run, atMs));
                    resize.setReleasedHosts(run.parts.stream()
                            .filter(part -> part.span().toMs() == atMs)
                            .map(SimulatedBridge::hostName)
                            .toList());
                    return resize;
                });
    }

    private static JobEvent event(EventKind kind, Instant at, Job job, @Nullable Placement placement) {
        return new JobEvent(kind, at, job, placement, List.of(), null, null, false);
    }

    /** Not spelled as the node spells it. */
    private static String hostName(Run.Part part) {
        return part.host().name + ".example.org";
    }

    private static Placement placement(Run run, long atMs) {
        List<HostPlacement> hosts = run.parts.stream()
                .filter(part -> part.span().contains(atMs))
                .map(part -> new HostPlacement(
                        hostName(part),
                        run.coresPerHost,
                        run.requestedBytesPerHost,
                        part.seats().stream().map(seat -> grant(part, seat)).toList()))
                .toList();
        return new Placement(
                run.coresPerHost * hosts.size(),
                hosts.stream().mapToInt(host -> host.getGpus().size()).sum(),
                hosts);
    }

    private static GpuGrant grant(Run.Part part, Run.Seat seat) {
        GpuGrant grant = new GpuGrant(null, null, null, null, seat.share(), seat.exclusive());
        if (part.run().idsKnown && seat.instance() > 0) {
            grant.setUuid(SimulatedCollector.migUuid(part.host(), seat.gpu(), seat.instance()));
        } else if (part.run().idsKnown && !part.host().withMig.isEmpty()) {
            grant.setUuid(part.host().uuid(seat.gpu()));
        } else if (part.run().idsKnown) {
            grant.setId(seat.gpu());
        }
        return grant;
    }
}
