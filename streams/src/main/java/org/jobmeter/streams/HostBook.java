package org.jobmeter.streams;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.kafka.streams.state.KeyValueStore;
import org.jobmeter.schemas.Census;
import org.jobmeter.schemas.Censuses;
import org.jobmeter.schemas.Failure;
import org.jobmeter.schemas.LedgerPeriod;
import org.jobmeter.schemas.NodeSample;
import org.jobmeter.schemas.Wire;
import org.jobmeter.schemas.state.Edge;
import org.jobmeter.schemas.state.Hold;
import org.jobmeter.schemas.state.HoldNotice;
import org.jobmeter.schemas.state.HostState;
import org.jobmeter.schemas.state.Intake;
import org.jobmeter.schemas.state.Mark;
import org.jobmeter.schemas.state.Meter;
import org.jobmeter.schemas.state.Waiting;
import org.jobmeter.streams.host.Condensing;
import org.jobmeter.streams.host.Holds;
import org.jobmeter.streams.host.HostAccount;
import org.jobmeter.streams.host.Moment;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The stored state of the hosts in one partition, and the steps that change it. Hosts are named by their keys. */
final class HostBook {
    private static final Logger LOG = LoggerFactory.getLogger(HostBook.class);

    static final long BATCH_MS = Duration.ofMinutes(5).toMillis();

    /** Where the results go. */
    interface Output {
        void totals(Hold hold);

        void period(LedgerPeriod period);
    }

    /** Waiting samples, from the oldest on. */
    private record Batch(NavigableMap<Long, String> keysByLastMs, List<Moment> readings, boolean more) {}

    private final Rules rules;
    private final Output output;
    private final Progress progress;
    private final Table<Intake> intakes;
    /** By host and the time of the last reading. */
    private final Table<Waiting> waiting;

    private final Table<HostState> hosts;
    /** By host, start and run id. */
    private final Table<Hold> holds;
    /** The ends of closed holds, under the same keys, so that a repeated event opens none again. */
    private final Table<Mark> closed;

    /** The keys of holds that a census has found ended already. In a backlog they are thousands, for many a census. */
    private final Set<String> ended = new HashSet<>();

    HostBook(KeyValueStore<String, byte[]> store, Progress progress, Rules rules, Output output) {
        this.rules = rules;
        this.output = output;
        this.progress = progress;
        intakes = new Table<>(store, "i", Intake.class);
        waiting = new Table<>(store, "w", Waiting.class);
        hosts = new Table<>(store, "s", HostState.class);
        holds = new Table<>(store, "h", Hold.class);
        closed = new Table<>(store, "c", Mark.class);
    }

    /** Queues a sample that has readings. Returns false, and counts it, if it is a repeat or comes too late. */
    boolean take(String host, NodeSample sample, byte[] encoded, long nowMs) {
        Intake intake = requireNonNullElse(intakes.get(host), new Intake(sample.getHost(), 0L, null, 0L, 0L));
        if (intake.getHost().contains(".")
                && sample.getHost().contains(".")
                && !intake.getHost().equalsIgnoreCase(sample.getHost())) {
            throw new Failure("%s and %s have the same short name: set another host name for one of them"
                    .formatted(intake.getHost(), sample.getHost()));
        }
        long lastMs = sample.getReadings().get(sample.getReadings().size() - 1).getAtMs();
        boolean repeat =
                sample.getCollectorId().equals(intake.getCollectorId()) && sample.getSequence() <= intake.getSequence();
        boolean fresh = !repeat
                && sample.getReadings().get(0).getAtMs() > intake.getLastReadingMs()
                && lastMs >= rules.horizonMs(progress.ofKey(host));
        if (fresh) {
            boolean condensed = !rules.replay() && Condensing.apply(sample, intake.getLastReadingMs());
            waiting.put(
                    Table.key(host, lastMs),
                    new Waiting(nowMs, ByteBuffer.wrap(condensed ? Wire.SAMPLES.encode(sample) : encoded)));
            intake = new Intake(
                    sample.getHost(), lastMs, sample.getCollectorId(), sample.getSequence(), intake.getDropped());
        } else {
            intake.setDropped(intake.getDropped() + 1);
            if (Long.bitCount(intake.getDropped()) == 1) {
                LOG.info("{} samples of {} were repeats or too late, and are not charged", intake.getDropped(), host);
            }
        }
        intakes.put(host, intake);
        return fresh;
    }

    void note(String host, HoldNotice notice) {
        String key = Table.key(host, notice.getRunStartedMs(), notice.getRunId());
        Hold hold = holds.get(key);
        boolean over = closed.get(key) != null || notice.getAtMs() < rules.horizonMs(progress.ofKey(host));
        if (hold != null || !over) {
            boolean running = hold != null && hold.getEnd() == null;
            Hold changed = Holds.apply(hold, notice, floorMs(host));
            holds.put(key, changed);
            if (running) {
                tellIfOverdue(changed);
            }
        }
    }

    /** Ends the holds of the runs that a census misses. Call it before the progress that brings it is recorded. */
    void reconcile(String cluster, Census census, long censusMs, Consumer<String> changedHosts) {
        Predicate<String> missing = Censuses.missingFrom(census);
        for (String key : holds.keys(
                cluster + "/",
                (key, hold) -> !ended.contains(key) && missing.test(key.substring(key.lastIndexOf('\0') + 1)))) {
            Hold hold = requireNonNull(holds.get(key));
            if (hold.getEnd() != null) {
                ended.add(key);
            } else if (Holds.endByCensus(hold, censusMs, floorMs(Table.firstPart(key)))) {
                holds.put(key, hold);
                tellIfOverdue(hold);
                changedHosts.accept(Table.firstPart(key));
            }
        }
    }

    /** The progress, and not the cursor, so that it makes no difference how far the samples happen to have come. */
    private long floorMs(String host) {
        HostState state = hosts.get(host);
        return Math.max(progress.ofKey(host), state == null ? 0 : state.getCursorMs());
    }

    List<String> hostsWithHolds() {
        return holds.keys("", (key, hold) -> true).stream()
                .map(Table::firstPart)
                .toList();
    }

    Set<String> hostsWaiting() {
        Set<String> found = new TreeSet<>();
        waiting.visit("", "", (key, sample) -> {
            found.add(Table.firstPart(key));
            return true;
        });
        return found;
    }

    /**
     * Charges a batch of the host's waiting samples.
     *
     * @param inputEnded no sample or event is to come
     */
    Advance advance(String host, boolean inputEnded) {
        HostState state = state(host);
        long progressMs = inputEnded ? Long.MAX_VALUE : progress.ofKey(host);
        Batch batch = batch(host, state, progressMs, Long.MAX_VALUE);
        if (batch.readings().isEmpty()) {
            return new Advance(false, null, true);
        }
        long beforeMs = state.getCursorMs();
        long reachMs = batch.keysByLastMs().lastKey() + HostAccount.REACH_MS;
        Map<String, Hold> open = new LinkedHashMap<>();
        holds.visit(Table.key(host, ""), Table.key(host, ""), (key, hold) -> {
            boolean within = key.compareTo(Table.key(host, reachMs + 1)) < 0;
            if (within) {
                open.put(key, hold.get());
            }
            return within;
        });
        HostAccount account = new HostAccount(state, List.copyOf(open.values()), rules.gpus(), output::period);
        account.advance(batch.readings(), progressMs, inputEnded && !batch.more());
        if (state.getCursorMs() > beforeMs) {
            account.publishLedgerIfDue();
            account.toTell().forEach(output::totals);
            open.forEach(this::save);
            save(host, state, batch);
        }
        Optional<Long> nextMs = batch.readings().stream()
                .map(Moment::atMs)
                .filter(atMs -> atMs > state.getCursorMs())
                .findFirst();
        return new Advance(
                batch.more() && state.getCursorMs() > beforeMs && nextMs.orElse(0L) <= progressMs,
                nextMs.orElse(batch.more() ? Long.valueOf(state.getCursorMs()) : null),
                account.isAtAnEdge());
    }

    /**
     * What a host needs to go on.
     *
     * @param again another batch can be tried at once
     * @param waitingFromMs the time of its first waiting reading; null if it has none
     * @param atAnEdge a run may be starting or ending there, so that somebody waits for its next reading
     */
    record Advance(boolean again, @Nullable Long waitingFromMs, boolean atAnEdge) {}

    /** Stops waiting for a batch of the samples that came before the time. Returns whether there may be more. */
    boolean abandon(String host, long waitingSinceMs) {
        HostState state = state(host);
        Batch batch = batch(host, state, Long.MAX_VALUE, waitingSinceMs);
        if (batch.readings().isEmpty()) {
            return false;
        }
        if (batch.keysByLastMs().lastKey() + HostAccount.REACH_MS <= progress.ofKey(host)) {
            // They wait for later samples, not for the bridge. If the host has sent none, they go without.
            return batch(host, state, Long.MAX_VALUE, Long.MAX_VALUE).readings().size()
                            == batch.readings().size()
                    && advance(host, true).again();
        }
        HostAccount account = new HostAccount(state, List.of(), rules.gpus(), output::period);
        account.abandon(batch.readings());
        account.publishLedger();
        save(host, state, batch);
        return true;
    }

    private HostState state(String host) {
        HostState state = hosts.get(host);
        int slash = host.indexOf('/');
        return state != null
                ? state
                : HostState.newBuilder()
                        .setCluster(host.substring(0, slash))
                        .setHost(host.substring(slash + 1))
                        .build();
    }

    /** As many as can be charged now, within a bound, and the ones after them that deciding on those takes. */
    private Batch batch(String host, HostState state, long progressMs, long waitingSinceMs) {
        NavigableMap<Long, String> keys = new TreeMap<>();
        List<Moment> readings = new ArrayList<>();
        AtomicBoolean more = new AtomicBoolean();
        waiting.visit(Table.key(host, ""), Table.key(host, state.getCursorMs() + 1), (key, value) -> {
            if (!keys.isEmpty()
                    && keys.lastKey() - HostAccount.LOOKAHEAD_MS
                            > Math.min(progressMs, readings.get(0).atMs() + BATCH_MS)) {
                more.set(true);
                return false;
            }
            Waiting entry = value.get();
            if (entry.getSinceMs() >= waitingSinceMs) {
                return false;
            }
            NodeSample sample = Wire.published().decode(entry.getSample().array(), NodeSample.class);
            sample.getReadings().stream()
                    .filter(reading -> reading.getAtMs() > state.getCursorMs())
                    .forEach(reading -> readings.add(new Moment(sample, reading)));
            keys.put(readings.get(readings.size() - 1).atMs(), key);
            return true;
        });
        return new Batch(keys, readings, more.get());
    }

    private void save(String host, HostState state, Batch batch) {
        hosts.put(host, state);
        batch.keysByLastMs().headMap(state.getCursorMs(), true).values().forEach(waiting::delete);
    }

    private void save(String key, Hold hold) {
        if (hold.getClosed()) {
            drop(key);
            closed.put(key, new Mark(requireNonNull(hold.getEnd()).getScheduledMs()));
        } else {
            holds.put(key, hold);
        }
    }

    private void drop(String holdKey) {
        holds.delete(holdKey);
        ended.remove(holdKey);
    }

    /** A host that has fallen silent may never close a hold, so a partial report gets all that there is. */
    private void tellIfOverdue(Hold hold) {
        if (hold.getEnd() != null && !hold.getAccounted().isEmpty()) {
            output.totals(hold);
        }
    }

    /** Sends the totals of the holds that the samples have reached and not closed. */
    void tellOpenHolds() {
        holds.visit("", "", (key, value) -> {
            Hold hold = value.get();
            if (!hold.getAccounted().isEmpty()) {
                output.totals(hold);
            }
            return true;
        });
    }

    /** Publishes the open ledger periods, which a host that has fallen silent would never close. */
    void publishLedger() {
        for (String host :
                hosts.keys("", (key, state) -> state.get().getMeters().stream().anyMatch(Meter::getUnpublished))) {
            HostState state = state(host);
            new HostAccount(state, List.of(), rules.gpus(), output::period).publishLedger();
            hosts.put(host, state);
        }
    }

    /** Forgets what lies beyond the late limit. */
    void expire() {
        Set<String> busy = hostsWaiting();
        closed.keys("", (key, end) -> isExpired(key, end.get().getAtMs())).forEach(closed::delete);
        holds.keys("", (key, hold) -> {
                    Edge end = hold.get().getEnd();
                    return end != null && isExpired(key, end.getScheduledMs()) && !busy.contains(Table.firstPart(key));
                })
                .forEach(this::drop);
        for (String host :
                intakes.keys("", (key, intake) -> isExpired(key, intake.get().getLastReadingMs()))) {
            if (!busy.contains(host)
                    && holds.keys(Table.key(host, ""), (key, hold) -> true).isEmpty()) {
                intakes.delete(host);
                hosts.delete(host);
            }
        }
    }

    private boolean isExpired(String key, long atMs) {
        return atMs < rules.horizonMs(progress.ofKey(key));
    }
}
