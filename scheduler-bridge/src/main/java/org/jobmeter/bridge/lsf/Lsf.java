package org.jobmeter.bridge.lsf;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jobmeter.bridge.Commands;
import org.jobmeter.bridge.EventSource;
import org.jobmeter.bridge.Remarks;
import org.jobmeter.schemas.EventKind;
import org.jobmeter.schemas.HostName;
import org.jobmeter.schemas.JobEvent;
import org.jobmeter.schemas.JobState;
import org.jobmeter.schemas.Outage;
import org.jobmeter.schemas.Unavailable;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Follows an LSF cluster. With a log, that tells what happens, and one bjobs a poll adds the GPUs' ids and the reasons
 * for waiting. Without one, bjobs tells all.
 */
public final class Lsf implements EventSource {
    /** Asks for times with seconds and a year. */
    public static final Map<String, String> ENVIRONMENT = Map.of("LSB_DISPLAY_YEAR", "Y");

    private static final Logger LOG = LoggerFactory.getLogger(Lsf.class);
    /** How long after an event LSF may write its record. */
    private static final Duration LOG_LAG = Duration.ofSeconds(2);

    private static final Duration PATIENCE = Duration.ofMinutes(1);
    private static final Duration MEMORY = Duration.ofDays(1);

    private final Commands commands;
    private final LsfTimes times;
    private final JobBook book;
    private final @Nullable LogFollower follower;
    private final boolean repeatsLiveJobs;
    private final Outage listing = new Outage(LOG, "bjobs answers again.");
    /** While the logs are read from their start: what has been told, by run, until it turns out to be old news. */
    private final Map<String, List<JobEvent>> untold = new LinkedHashMap<>();

    private @Nullable Instant newsFrom;
    private Instant wholeAt = Instant.EPOCH;

    public Lsf(LsfSite site, @Nullable Path log, Commands commands, ZoneId zone, Clock clock) {
        this.commands = commands;
        times = new LsfTimes(zone, null, clock, new Remarks());
        book = new JobBook(site, this::hear);
        follower = log == null ? null : new LogFollower(log, new LogRecords(book, times.remarks()));
        repeatsLiveJobs = log != null && log.toFile().getName().contains("events");
    }

    /** A job that finished before the last progress has been told of already. */
    private void hear(JobEvent event) {
        String job = event.getJob().getJobId();
        if (event.getKind() == EventKind.FINISHED && event.getAt().isBefore(requireNonNull(newsFrom))) {
            untold.remove(job);
        } else {
            untold.computeIfAbsent(job, unused -> new ArrayList<>()).add(event);
        }
    }

    @Override
    public Optional<Instant> poll(@Nullable Instant since, Consumer<List<JobEvent>> sink) {
        Instant now = times.clock().instant().truncatedTo(ChronoUnit.SECONDS);
        newsFrom = requireNonNullElse(newsFrom, requireNonNullElse(since, now).minus(PATIENCE.multipliedBy(5)));
        Instant told = follower == null ? list(now) : follow(follower, newsFrom, now);
        Optional<Instant> waiting = book.flush(now);
        sink.accept(untold.values().stream().flatMap(List::stream).toList());
        untold.clear();
        return Optional.of(waiting.filter(told::isAfter).orElse(told));
    }

    /** Returns how far everything is known. */
    private Instant follow(LogFollower log, Instant from, Instant now) {
        Runnable tidy = () -> {
            book.flush(Instant.EPOCH.plus(MEMORY));
            book.forget(job -> job.endedAt != null && job.endedAt.isBefore(now.minus(MEMORY)));
        };
        // lsb.stream has a job's submission only where it happened, so all its archives are read.
        if (!log.poll(repeatsLiveJobs ? from : Instant.EPOCH, tidy) || wholeAt.isBefore(now.minus(PATIENCE))) {
            wholeAt = now;
        }
        try {
            for (Bjobs.Row row : rows()) {
                LsfJob known = book.find(row.job().id);
                if (known != null) {
                    annotate(known, row.job(), now);
                    concludeUnlogged(known, row.job(), now);
                } else if (row.exact()
                        && row.job().startedAt != null
                        && row.job().startedAt.isBefore(now.minus(PATIENCE))) {
                    adopt(row.job(), now); // It is older than the logs that are kept.
                }
            }
            listing.succeeded();
        } catch (Unavailable e) {
            listing.failed(e);
        }
        return wholeAt.minus(LOG_LAG);
    }

    private Instant list(Instant now) {
        List<Bjobs.Row> rows = rows();
        rows.forEach(row -> adopt(row.job(), now));
        Set<String> listed = rows.stream().map(row -> row.job().id).collect(Collectors.toSet());
        book.forget(job -> !listed.contains(job.id));
        return rows.stream().allMatch(Bjobs.Row::exact) ? now : now.truncatedTo(ChronoUnit.MINUTES);
    }

    private List<Bjobs.Row> rows() {
        return Bjobs.read("the output of bjobs", new String(commands.output(Bjobs.COMMAND), UTF_8), times);
    }

    private void annotate(LsfJob known, LsfJob listed, Instant now) {
        known.gpuOptions = known.gpuOptions == null ? listed.gpuOptions : known.gpuOptions;
        if (isSameLiveRun(known, listed) && !listed.slots.isEmpty()) {
            book.compare(known, listed, now);
        }
        if (listed.state == JobState.PENDING && listed.reason != null) {
            book.await(known, listed.reason, now);
        } else if (known.startedAt != null
                && !listed.gpus.isEmpty()
                && known.slots.keySet().stream()
                        .map(HostName::shortName)
                        .toList()
                        .containsAll(listed.gpus.keySet())) {
            known.gpus.putAll(listed.gpus);
        }
    }

    /** bjobs may give the start only to the minute. */
    private static boolean isSameLiveRun(LsfJob known, LsfJob listed) {
        return known.endedAt == null
                && listed.endedAt == null
                && known.startedAt != null
                && (known.startedAt.equals(listed.startedAt)
                        || known.startedAt.truncatedTo(ChronoUnit.MINUTES).equals(listed.startedAt));
    }

    /** A site can keep types of record out of its log, so an end that only bjobs tells of is taken after a while. */
    private void concludeUnlogged(LsfJob known, LsfJob listed, Instant now) {
        Instant end = listed.endedAt;
        if (known.startedAt != null
                && known.endedAt == null
                && end != null
                && end.isBefore(now.minus(PATIENCE.multipliedBy(2)))
                && end.isAfter(known.startedAt.minus(PATIENCE))) {
            known.end(end, listed.state == JobState.COMPLETED, listed.reason);
            known.exitCode = listed.exitCode;
            known.totals = listed.totals;
            book.ended(known);
        }
    }

    /** Brings the book up to date with a listed run. */
    private void adopt(LsfJob listed, Instant now) {
        LsfJob waiting = listed.again(listed.id);
        waiting.attempt = 1;
        book.submit(waiting, false);
        LsfJob known = requireNonNull(book.find(listed.id));
        if (listed.state == JobState.PENDING && known.startedAt != null) {
            known = book.requeue(known, now);
        } else if (listed.startedAt != null) {
            LsfJob started = book.start(known, listed.startedAt);
            if (started != null) {
                started.slots.putAll(listed.slots);
                started.effective = listed.effective;
                known = started;
            }
        }
        annotate(known, listed, now);
        if (listed.endedAt != null && known.endedAt == null) {
            book.finished(listed);
        } else if (listed.startedAt != null) {
            book.suspend(known, listed.state == JobState.SUSPENDED, now, null);
        }
    }

    @Override
    public List<String> hosts() {
        return new String(commands.output(List.of("bhosts", "-w", "-X")), UTF_8)
                .lines()
                .skip(1)
                .map(line -> line.strip().split("\\s", -1)[0])
                .filter(name -> !name.isEmpty())
                .toList();
    }

    @Override
    public Collection<String> liveRuns() {
        return book.liveRuns();
    }
}
