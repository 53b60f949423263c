package org.jobmeter.simulator;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.avro.specific.SpecificRecord;
import org.jobmeter.schemas.BridgeProgress;
import org.jobmeter.schemas.Censuses;
import org.jobmeter.schemas.EventKind;
import org.jobmeter.schemas.JobEvent;
import org.jobmeter.schemas.NodeSample;

/**
 * Very many nodes, made up as they go, for benchmarks. Each has eight GPUs and four lanes of two-GPU jobs of one
 * length, whose ends are spread evenly. A reading has 128 values: twelve for each GPU and eight for each job.
 */
public final class Fleet {
    public static final int VALUES_PER_READING = 128;
    static final String CLUSTER = "fleet";

    /** As a bridge at its default settings: just after a whole second, and after half the pause while an end waits. */
    private static final long POLL_MS = 2_000;

    private static final long POLL_PHASE_MS = 110;
    private static final long CENSUS_MS = 60_000;

    private final List<FleetNode> nodes = new ArrayList<>();
    private final Queue<FleetNode> due = new PriorityQueue<>(Comparator.comparingLong(FleetNode::dueMs));
    private final List<JobEvent> events = new ArrayList<>();
    private final Map<String, Long> trueMillijoules = new ConcurrentHashMap<>();
    private long polledMs;
    private long censusMs;

    public Fleet(int size, long startMs, Duration interval, Duration jobLength, long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        for (int number = 0; number < size; number++) {
            FleetNode node = new FleetNode(
                    number,
                    size,
                    startMs,
                    (int) interval.toMillis(),
                    jobLength.toMillis(),
                    random.split(),
                    events::add,
                    trueMillijoules::put);
            nodes.add(node);
            due.add(node);
        }
        polledMs = startMs / 1000 * 1000 + 1000 + POLL_PHASE_MS;
        censusMs = startMs;
    }

    /** When the next records come to exist. */
    public long nextMs() {
        return Math.min(polledMs, due.element().dueMs());
    }

    /** A node's sample, or the bridge's events and progress. */
    public List<SpecificRecord> next() {
        if (due.element().dueMs() < polledMs) {
            FleetNode node = due.remove();
            NodeSample sample = node.sample();
            due.add(node);
            return List.of(sample);
        }
        List<SpecificRecord> poll = new ArrayList<>(events);
        Instant through = Instant.ofEpochMilli(polledMs / 1000 * 1000 - 1);
        boolean endWaits = events.stream()
                .anyMatch(event ->
                        event.getKind() == EventKind.FINISHED && event.getAt().isAfter(through));
        events.clear();
        if (polledMs - censusMs >= CENSUS_MS) {
            censusMs = polledMs;
            Censuses.of(nodes.stream().flatMap(FleetNode::liveRuns).toList())
                    .forEach(part -> poll.add(new BridgeProgress(CLUSTER, through, part)));
        } else {
            poll.add(new BridgeProgress(CLUSTER, through, null));
        }
        polledMs += endWaits ? POLL_MS / 2 : POLL_MS;
        return poll;
    }

    /** By run id, for the runs that have ended: what their GPUs used from the first reading on. */
    public Map<String, Long> trueMillijoules() {
        return trueMillijoules;
    }
}
