package org.jobmeter.bridge.slurm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.ByteArrayInputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jobmeter.bridge.Commands;
import org.jobmeter.bridge.EventSource;
import org.jobmeter.schemas.Failure;
import org.jobmeter.schemas.JobEvent;
import org.jobmeter.schemas.Outage;
import org.jobmeter.schemas.RunId;
import org.jobmeter.schemas.Unavailable;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Follows a Slurm cluster. Each poll is one squeue. sacct is asked for the totals of the runs that have ended, and for
 * those that squeue cannot have shown: after a pause, after a requeue, and once a minute in any case.
 */
public final class Slurm implements EventSource {
    /** Without it Slurm cuts the list of an array's pending elements short. */
    public static final Map<String, String> ENVIRONMENT = Map.of("SLURM_BITSTR_LEN", "0");

    private static final Logger LOG = LoggerFactory.getLogger(Slurm.class);
    private static final Duration SWEEP_EVERY = Duration.ofMinutes(1);
    /** How long slurmdbd may lag, or totals stay awaited. */
    private static final Duration MEMORY = Duration.ofHours(1);

    private static final Duration LONGEST_CATCH_UP = Duration.ofDays(7);
    private static final Duration SLICE = Duration.ofHours(1);
    private static final Duration OVERLAP = Duration.ofSeconds(5);

    /** What {@code scontrol show config} says. */
    private record Config(boolean hasAccounting, Duration minJobAge) {}

    private final String cluster;
    private final Commands commands;
    private final Clock clock;
    private final Map<String, Tracked> runs = new LinkedHashMap<>();
    private final Outage accounting = new Outage(LOG, "sacct answers again.");
    private @Nullable Config config;
    private @Nullable Instant sweptUntil;
    private long unreadable;

    public Slurm(String cluster, Commands commands, Clock clock) {
        this.cluster = cluster;
        this.commands = commands;
        this.clock = clock;
    }

    @Override
    public Optional<Instant> poll(@Nullable Instant since, Consumer<List<JobEvent>> sink) {
        Config site = config();
        Instant now = clock.instant().truncatedTo(ChronoUnit.SECONDS);
        List<Listed> queue = list(Squeue.COMMAND, Squeue::read);
        List<JobEvent> events = new ArrayList<>();
        Set<String> listedKeys = new HashSet<>();
        Map<String, Instant> resubmitted = new HashMap<>();
        for (Listed listed : queue) {
            boolean unknown = !runs.containsKey(listed.key());
            if (unknown && listed.job().getAttempt() > 1) {
                resubmitted.put(
                        listed.job().getJobId(), requireNonNullElse(listed.job().getSubmittedAt(), now));
                if (listed.flags().containsAll(Set.of("PENDING", "COMPLETING"))) {
                    continue; // It still has the submit time of the run that is ending, which sacct will show.
                }
            }
            listedKeys.add(listed.key());
            runs.computeIfAbsent(listed.key(), unused -> new Tracked(listed, now))
                    .queued(listed, now, events::add);
        }
        List<Tracked> vanished = runs.entrySet().stream()
                .filter(run -> run.getValue().isLive() && !listedKeys.contains(run.getKey()))
                .map(Map.Entry::getValue)
                .toList();
        sink.accept(List.copyOf(events));
        events.clear();

        if (site.hasAccounting()) {
            boolean blind = since != null && (since.isBefore(now.minus(site.minJobAge())) || !resubmitted.isEmpty());
            askAccounting(requireNonNullElse(since, now), now, blind || !vanished.isEmpty(), sink);
        }
        for (Tracked run : vanished) {
            if (run.isRunning()) {
                run.end(resubmitted.getOrDefault(run.job().getJobId(), run.lastAlive()), now, events::add);
            }
        }
        Set<String> requeued = queue.stream()
                .filter(listed -> listed.job().getAttempt() > 1)
                .map(listed -> listed.job().getJobId() + "#" + (listed.job().getAttempt() - 1))
                .collect(Collectors.toSet());
        for (Tracked run : runs.values()) {
            if (run.awaitsOutcome()) {
                boolean again =
                        requeued.contains(run.job().getJobId() + "#" + run.job().getAttempt());
                run.conclude(site.hasAccounting(), again, now, events::add);
            }
        }
        sink.accept(events);
        runs.entrySet()
                .removeIf(run -> !listedKeys.contains(run.getKey())
                        && (run.getValue().isLive()
                                || run.getValue().lastAlive().isBefore(now.minus(MEMORY)))
                        && !run.getValue().awaitsOutcome());
        return Optional.empty();
    }

    /** A failure here holds nothing up: the controller has told of every start and end that it still knows. */
    private void askAccounting(Instant since, Instant now, boolean mustSweep, Consumer<List<JobEvent>> sink) {
        Instant swept = requireNonNullElse(sweptUntil, since);
        boolean sweep = mustSweep || sweptUntil == null || !now.isBefore(swept.plus(SWEEP_EVERY));
        sweptUntil = swept;
        Stream<Instant> awaited = runs.values().stream()
                .filter(sweep ? Tracked::awaitsTotals : Tracked::awaitsOutcome)
                .map(Tracked::lastAlive);
        Optional<Instant> from = Stream.concat(awaited, sweep ? Stream.of(swept.minus(SWEEP_EVERY)) : Stream.empty())
                .min(Comparator.naturalOrder());
        if (from.isEmpty()) {
            return;
        }
        try {
            Instant earliest = Collections.max(List.of(from.get(), now.minus(LONGEST_CATCH_UP)));
            for (Instant slice = earliest; !slice.isAfter(now); slice = slice.plus(SLICE)) {
                sink.accept(accounted(slice, now));
            }
            sweptUntil = sweep ? now : swept;
            accounting.succeeded();
        } catch (Unavailable e) {
            accounting.failed(e);
        }
    }

    private List<JobEvent> accounted(Instant from, Instant now) {
        Duration earliestAgo = Duration.between(from, clock.instant()).plus(OVERLAP);
        Duration latestAgo =
                Collections.max(List.of(Duration.ZERO, earliestAgo.minus(SLICE).minus(OVERLAP.multipliedBy(2))));
        List<JobEvent> events = new ArrayList<>();
        List<Tracked> resized =
                runs.values().stream().filter(Tracked::wasResized).toList();
        for (Listed record : list(Sacct.endedBetween(earliestAgo, latestAgo), Sacct::read)) {
            if (record.endedAt() != null) {
                resized.stream()
                        .filter(run -> run.continuesAs(record))
                        .findFirst()
                        .orElseGet(() -> runs.computeIfAbsent(record.key(), unused -> new Tracked(record, now)))
                        .accounted(record, now, events::add);
            }
        }
        return events;
    }

    private List<Listed> list(List<String> command, BiFunction<String, JsonNode, Stream<Listed>> reader) {
        List<Listed> listed = new ArrayList<>();
        // Decoded here, since Slurm passes on whatever bytes a job's name has.
        Reader text = new InputStreamReader(new ByteArrayInputStream(commands.output(command)), UTF_8);
        Fields.jobs(command.get(0), text, job -> {
            try {
                reader.apply(cluster, job).forEach(listed::add);
            } catch (Failure e) {
                if (Long.bitCount(++unreadable) == 1) {
                    LOG.warn("{}: job {} is passed over: {}", command.get(0), job.path("job_id"), e.getMessage());
                }
            }
        });
        return listed;
    }

    private Config config() {
        if (config == null) {
            String text = new String(commands.output(List.of("scontrol", "show", "config")), UTF_8);
            Matcher age = Pattern.compile("(?m)^MinJobAge\\s*= (\\d+)").matcher(text);
            config = new Config(
                    text.contains("accounting_storage/slurmdbd"),
                    Duration.ofSeconds(age.find() ? Long.parseLong(age.group(1)) : 0));
            if (!config.hasAccounting()) {
                LOG.warn(
                        "Slurm has no slurmdbd: reports lack its CPU totals, and jobs that end while the bridge is"
                                + " down for over {} s are missed.",
                        config.minJobAge().toSeconds());
            }
        }
        return config;
    }

    @Override
    public List<String> hosts() {
        return new String(commands.output(List.of("sinfo", "--all", "--noheader", "--Node", "--format=%N")), UTF_8)
                .lines()
                .map(String::strip)
                .distinct()
                .toList();
    }

    @Override
    public Collection<String> liveRuns() {
        return runs.values().stream()
                .filter(Tracked::isLive)
                .map(run -> RunId.of(run.job()))
                .toList();
    }
}
