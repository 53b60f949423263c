package org.jobmeter.streams;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.apache.avro.SchemaNormalization;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.streams.processor.PunctuationType;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.state.KeyValueStore;
import org.jobmeter.schemas.Amounts;
import org.jobmeter.schemas.BridgeProgress;
import org.jobmeter.schemas.Censuses;
import org.jobmeter.schemas.Count;
import org.jobmeter.schemas.EventKind;
import org.jobmeter.schemas.HostName;
import org.jobmeter.schemas.Job;
import org.jobmeter.schemas.JobEvent;
import org.jobmeter.schemas.JobReport;
import org.jobmeter.schemas.RunId;
import org.jobmeter.schemas.Topic;
import org.jobmeter.schemas.state.Hold;
import org.jobmeter.schemas.state.Mark;
import org.jobmeter.schemas.state.Run;
import org.jobmeter.streams.run.Reports;
import org.jobmeter.streams.run.Runs;
import org.jspecify.annotations.Nullable;

/**
 * Merges a run's events and its hosts' totals into reports.
 *
 * <p>A run is live until it ends. Its report is issued when it is complete or the grace is over, and again whenever
 * its content changes, until the late limit. Each run has at most one deadline, by the wall clock.
 */
final class JobStage extends Stage {
    static final String STORE = "runs";

    /** Also how long the totals of a run's many hosts are gathered before it is reported again. */
    private static final Duration TICK = Duration.ofSeconds(5);

    private static final int DEADLINES_PER_TICK = 20_000;

    private final Rules rules;
    private Progress progress;
    private Table<Run> runs;
    /** By run id and host. */
    private Table<Hold> totals;
    /** When each run that has not ended was first heard of, by the scheduler's clock. */
    private Table<Mark> live;
    /** By time and run id. */
    private Table<Mark> deadlines;

    @SuppressWarnings("NullAway.Init") // Streams calls init before anything else.
    JobStage(Rules rules) {
        super("job");
        this.rules = rules;
    }

    @Override
    public void init(ProcessorContext<String, byte[]> context) {
        super.init(context);
        KeyValueStore<String, byte[]> store = context.getStateStore(STORE);
        progress = new Progress(store);
        runs = new Table<>(store, "r", Run.class);
        totals = new Table<>(store, "t", Hold.class);
        live = new Table<>(store, "l", Mark.class);
        deadlines = new Table<>(store, "d", Mark.class);
        if (!rules.replay()) {
            context.schedule(TICK, PunctuationType.WALL_CLOCK_TIME, this::meetDeadlines);
        }
    }

    @Override
    public void process(Record<String, byte[]> record) {
        SpecificRecord update = Table.WIRE.decode(record.value());
        if (update instanceof JobEvent event) {
            takeEvent(event);
        } else if (update instanceof Hold hold) {
            takeTotals(hold);
        } else if (update instanceof BridgeProgress news) {
            takeProgress(news);
        } else {
            for (String runId : runs.keys("", (key, run) -> true)) {
                Run run = requireNonNull(runs.get(runId));
                issue(run);
                runs.put(runId, run);
            }
            send(Topic.JOB_REPORTS, EVERY_PARTITION, update);
        }
    }

    private void takeEvent(JobEvent event) {
        String runId = RunId.of(event.getJob());
        Run run = runs.get(runId);
        if (run == null) {
            if (isStale(event, runId)) {
                return;
            }
            run = Runs.open(event);
            live.put(runId, new Mark(event.getAt().toEpochMilli()));
            Run pending = event.getJob().getStartedAt() == null ? null : runs.get(RunId.whileWaiting(runId));
            if (pending != null && pending.getEndedMs() == null) {
                forget(pending);
            }
        }
        Runs.apply(run, event);
        review(run);
    }

    /** A repeat of an event whose run has expired, or of a wait that a start has ended. */
    private boolean isStale(JobEvent event, String runId) {
        Job job = event.getJob();
        long atMs = event.getAt().toEpochMilli();
        boolean waiting = job.getStartedAt() == null && event.getKind() != EventKind.FINISHED;
        return atMs < rules.horizonMs(progress.of(job.getCluster()))
                || (waiting
                        && runs.values(RunId.submission(runId)).stream()
                                .map(run -> run.getJob().getStartedAt())
                                .anyMatch(start -> start != null && start.toEpochMilli() >= atMs));
    }

    private void takeTotals(Hold hold) {
        Run run = runs.get(hold.getRunId());
        if (run == null) {
            return;
        }
        String host = HostName.shortName(hold.getHost());
        totals.put(Table.key(run.getRunId(), host), hold);
        if (hold.getClosed() && !run.getClosedHosts().contains(host)) {
            run.getClosedHosts().add(host);
        }
        boolean alone = run.getTenures().stream()
                .allMatch(tenure -> tenure.getPlacement().getHosts().size() == 1);
        if (Runs.isComplete(run) || (alone && run.getEndedMs() == null)) {
            review(run);
        } else { // A host that is catching up with an ended run has more to come.
            boolean catchingUp = !hold.getClosed() && run.getEndedMs() != null;
            long dueMs = context().currentSystemTimeMs()
                    + (catchingUp ? rules.grace().toMillis() : 0);
            save(run, Amounts.min(run.getDueMs(), dueMs));
        }
    }

    private void takeProgress(BridgeProgress news) {
        long throughMs = news.getThrough().toEpochMilli();
        if (news.getCensus() != null && throughMs >= progress.of(news.getCluster())) {
            Predicate<String> missing = Censuses.missingFrom(news.getCensus());
            for (String runId : live.keys(
                    news.getCluster() + "/",
                    (key, since) -> missing.test(key) && since.get().getAtMs() <= throughMs)) {
                Run run = requireNonNull(runs.get(runId));
                if (run.getJob().getStartedAt() == null) {
                    forget(run);
                } else {
                    Runs.end(run, throughMs, true);
                    review(run);
                }
            }
        }
        progress.advance(news);
    }

    /** Publishes what is due for the run, and saves it with its next deadline. */
    private void review(Run run) {
        long nowMs = context().currentSystemTimeMs();
        if (rules.replay()) {
            if (run.getEndedMs() != null) {
                live.delete(run.getRunId());
            }
            save(run, null);
        } else if (run.getEndedMs() == null) {
            JobReport report = report(run);
            report.setIssuedAt(Instant.ofEpochMilli(nowMs));
            send(Topic.JOB_PROGRESS, run.getRunId(), report);
            save(run, null);
        } else {
            if (run.getGraceUntilMs() == null) {
                live.delete(run.getRunId());
                run.setGraceUntilMs(nowMs + rules.grace().toMillis());
                run.setExpiresMs(nowMs + rules.lateLimit().toMillis());
            }
            boolean due = Runs.isComplete(run) || nowMs >= requireNonNull(run.getGraceUntilMs());
            if (due) {
                issue(run);
            }
            save(run, due ? run.getExpiresMs() : run.getGraceUntilMs());
        }
    }

    private JobReport report(Run run) {
        JobReport report = Reports.of(
                run,
                totals.values(Table.key(run.getRunId(), "")),
                progress.of(run.getJob().getCluster()),
                rules.thresholds());
        report.getHostUsage().forEach(host -> host.setCollectorHost(rules.collectorName(host.getHost())));
        return report;
    }

    private void issue(Run run) {
        JobReport report = report(run);
        long fingerprint = SchemaNormalization.fingerprint64(Table.WIRE.encode(report));
        if (run.getRevision() > 0 && fingerprint == run.getIssuedFingerprint()) {
            return;
        }
        run.setRevision(run.getRevision() + 1);
        run.setIssuedFingerprint(fingerprint);
        report.setRevision(run.getEndedMs() == null ? 0 : run.getRevision());
        report.setIssuedAt(Instant.ofEpochMilli(context().currentSystemTimeMs()));
        send(Topic.JOB_REPORTS, run.getRunId(), report);
        Count.REPORTS_ISSUED.add(1);
        if (run.getRevision() == 1) {
            send(Topic.JOB_PROGRESS, run.getRunId(), null);
        }
    }

    private void meetDeadlines(long nowMs) {
        List<String> due = new ArrayList<>();
        deadlines.visit(
                "",
                "",
                (key, deadline) -> deadline.get().getAtMs() <= nowMs
                        && due.add(key.substring(key.indexOf('\0') + 1))
                        && due.size() < DEADLINES_PER_TICK);
        for (String runId : due) {
            Run run = requireNonNull(runs.get(runId));
            Long expiresMs = run.getExpiresMs();
            if (expiresMs == null || nowMs < expiresMs || run.getRevision() == 0) {
                review(run);
            } else if (requireNonNull(run.getEndedMs()) < rules.horizonMs(progress.ofKey(runId))) {
                forget(run);
            } else { // Its bridge has stalled, and may yet repeat its events.
                run.setExpiresMs(nowMs + Rules.BRIDGE_PATIENCE.toMillis());
                review(run);
            }
        }
    }

    private void save(Run run, @Nullable Long dueMs) {
        setDeadline(run, dueMs);
        runs.put(run.getRunId(), run);
    }

    private void setDeadline(Run run, @Nullable Long dueMs) {
        Long before = run.getDueMs();
        if (Objects.equals(before, dueMs)) {
            return;
        }
        if (before != null) {
            deadlines.delete(Table.key(before, run.getRunId()));
        }
        if (dueMs != null) {
            deadlines.put(Table.key(dueMs, run.getRunId()), new Mark(dueMs));
        }
        run.setDueMs(dueMs);
    }

    private void forget(Run run) {
        setDeadline(run, null);
        totals.keys(Table.key(run.getRunId(), ""), (key, hold) -> true).forEach(totals::delete);
        runs.delete(run.getRunId());
        if (run.getRevision() == 0) {
            live.delete(run.getRunId());
            send(Topic.JOB_PROGRESS, run.getRunId(), null);
        }
    }
}
