package org.jobmeter.streams;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.streams.processor.Cancellable;
import org.apache.kafka.streams.processor.PunctuationType;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.state.KeyValueStore;
import org.jobmeter.schemas.BridgeProgress;
import org.jobmeter.schemas.Failure;
import org.jobmeter.schemas.LedgerPeriod;
import org.jobmeter.schemas.NodeSample;
import org.jobmeter.schemas.Plausibility;
import org.jobmeter.schemas.Topic;
import org.jobmeter.schemas.state.EndOfInput;
import org.jobmeter.schemas.state.Hold;
import org.jobmeter.schemas.state.HoldNotice;
import org.jspecify.annotations.Nullable;

/** Joins each host's samples with its holds. It decides when to work; {@link HostBook} does the work. */
final class HostStage extends Stage implements HostBook.Output {
    static final String STORE = "hosts";

    /** A transaction times out, so a backlog is charged in slices with commits between them. */
    private static final long SLICE_NANOS = Duration.ofSeconds(1).toNanos();

    private static final Duration BETWEEN_SLICES = Duration.ofMillis(20);
    private static final Duration SWEEP = Duration.ofHours(1);
    private static final long GATHER_MS = Duration.ofMinutes(1).toMillis();

    /** How long a host that is behind may take to send its next sample, before those that it has sent are charged. */
    private static final Duration BACKLOG_PATIENCE = Duration.ofSeconds(3);

    private final Rules rules;
    private Progress progress;
    private HostBook book;
    /** For each host with waiting samples, the progress that the first of them needs. */
    private final NavigableMap<String, Long> waitingFromMs = new TreeMap<>();

    /** Hosts at which a run starts or ends. The others are charged a minute at a time, which spares their state. */
    private final Set<String> atAnEdge = new HashSet<>();

    /** Hosts whose samples lie far behind the progress, and when the last came. They are charged a batch at a time. */
    private final Map<String, Long> behindHeardMs = new HashMap<>();

    private final Set<String> ready = new LinkedHashSet<>();
    private long abandonBeforeMs;
    private long spentNanos;
    private @Nullable Cancellable nextSlice;
    private int endsOfInput;

    @SuppressWarnings("NullAway.Init") // Streams calls init before anything else.
    HostStage(Rules rules) {
        super("host");
        this.rules = rules;
    }

    @Override
    public void init(ProcessorContext<String, byte[]> context) {
        super.init(context);
        KeyValueStore<String, byte[]> store = context.getStateStore(STORE);
        progress = new Progress(store);
        book = new HostBook(store, progress, rules, this);
        // A task that is revived after an aborted transaction starts again from its store.
        waitingFromMs.clear();
        behindHeardMs.clear();
        ready.clear();
        nextSlice = null;
        book.hostsWaiting().forEach(host -> waitingFromMs.put(host, 0L));
        atAnEdge.addAll(book.hostsWithHolds());
        if (!rules.replay()) {
            context.schedule(SWEEP, PunctuationType.WALL_CLOCK_TIME, this::sweep);
            context.schedule(BACKLOG_PATIENCE, PunctuationType.WALL_CLOCK_TIME, this::stopGathering);
        }
    }

    @Override
    public void process(Record<String, byte[]> record) {
        boolean isSample = context().recordMetadata().orElseThrow().topic().equals(Topic.NODE_SAMPLES.topicName());
        if (rules.replay() && Accounting.isEndOfInput(record.value())) {
            endsOfInput++;
            ready.addAll(waitingFromMs.keySet());
        } else if (isSample) {
            takeSample(record);
        } else {
            SpecificRecord update = Table.WIRE.decode(record.value());
            if (update instanceof HoldNotice notice) {
                book.note(record.key(), notice);
                atAnEdge.add(record.key());
            } else {
                takeProgress((BridgeProgress) update);
            }
        }
        work();
    }

    private void takeSample(Record<String, byte[]> record) {
        try {
            NodeSample sample = Plausibility.sample(record.key(), record.value(), record.timestamp());
            String host = record.key();
            if (!sample.getReadings().isEmpty()
                    && book.take(host, sample, record.value(), context().currentSystemTimeMs())) {
                noteWaiting(host, sample.getReadings().get(0).getAtMs());
            }
        } catch (Failure unusable) {
            reject(record, Failure.describe(unusable));
        }
    }

    private void noteWaiting(String host, long sampleMs) {
        long fromMs = waitingFromMs.merge(host, sampleMs, Math::min);
        long progressMs = progress.ofKey(host);
        if (sampleMs + GATHER_MS < progressMs && sampleMs < fromMs + HostBook.BATCH_MS) {
            behindHeardMs.put(host, context().currentSystemTimeMs());
        } else {
            behindHeardMs.remove(host);
            if (isDue(host, fromMs, progressMs)) {
                ready.add(host);
            }
        }
    }

    private void stopGathering(long nowMs) {
        List<String> silent = behindHeardMs.entrySet().stream()
                .filter(host -> host.getValue() + BACKLOG_PATIENCE.toMillis() <= nowMs)
                .map(Map.Entry::getKey)
                .sorted()
                .toList();
        silent.forEach(behindHeardMs::remove);
        ready.addAll(silent);
        work();
    }

    private void takeProgress(BridgeProgress news) {
        String cluster = news.getCluster();
        long throughMs = news.getThrough().toEpochMilli();
        if (news.getCensus() != null && throughMs >= progress.of(cluster)) {
            book.reconcile(cluster, news.getCensus(), throughMs, atAnEdge::add);
        }
        progress.advance(news);
        waitingFromMs.subMap(cluster + "/", cluster + (char) ('/' + 1)).forEach((host, fromMs) -> {
            if (isDue(host, fromMs, throughMs) && !behindHeardMs.containsKey(host)) {
                ready.add(host);
            }
        });
    }

    private boolean isDue(String host, long fromMs, long progressMs) {
        return fromMs + (atAnEdge.contains(host) ? 0 : GATHER_MS) <= progressMs;
    }

    private void work() {
        boolean inputEnded = endsOfInput == 2; // One on each of the two topics.
        while (!ready.isEmpty() && spentNanos < SLICE_NANOS) {
            long began = System.nanoTime();
            String host = ready.iterator().next();
            ready.remove(host);
            HostBook.Advance advance = book.advance(host, inputEnded);
            waitingFromMs.compute(host, (unused, before) -> advance.waitingFromMs());
            if (advance.atAnEdge()) {
                atAnEdge.add(host);
            } else {
                atAnEdge.remove(host);
            }
            if (advance.again() || (abandonBeforeMs > 0 && book.abandon(host, abandonBeforeMs))) {
                ready.add(host);
            }
            spentNanos += System.nanoTime() - began;
        }
        if (!ready.isEmpty()) {
            scheduleSlice();
            return;
        }
        if (inputEnded || abandonBeforeMs > 0) { // A sweep ends here, when all that can be charged has been.
            book.tellOpenHolds();
            book.publishLedger();
        }
        abandonBeforeMs = 0;
        if (inputEnded) {
            send(Topic.JOB_UPDATES, EVERY_PARTITION, new EndOfInput());
        }
    }

    private void scheduleSlice() {
        if (nextSlice == null) {
            context().commit();
            nextSlice = context().schedule(BETWEEN_SLICES, PunctuationType.WALL_CLOCK_TIME, nowMs -> {
                requireNonNull(nextSlice).cancel();
                nextSlice = null;
                spentNanos = 0;
                work();
            });
        }
    }

    private void sweep(long nowMs) {
        book.expire();
        abandonBeforeMs = nowMs - Rules.BRIDGE_PATIENCE.toMillis();
        ready.addAll(waitingFromMs.keySet());
        work();
    }

    @Override
    public void totals(Hold hold) {
        send(Topic.JOB_UPDATES, FanOut.jobKey(hold.getCluster(), hold.getJobId()), hold);
    }

    @Override
    public void period(LedgerPeriod period) {
        String key = String.join(
                "/",
                period.getCluster(),
                period.getHost(),
                period.getGpuUuid(),
                period.getPeriodStart().toString());
        send(Topic.GPU_LEDGER, key, period);
    }
}
