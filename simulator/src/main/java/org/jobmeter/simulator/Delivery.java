package org.jobmeter.simulator;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import org.apache.avro.specific.SpecificRecord;
import org.jobmeter.schemas.BridgeProgress;
import org.jobmeter.schemas.JobEvent;
import org.jobmeter.schemas.NodeSample;

/** Ways in which the records of a cluster's hosts and of its bridge can reach Kafka. Each keeps its own order. */
public final class Delivery {
    private record Arrival(long atMs, SpecificRecord record) {}

    private final List<List<? extends SpecificRecord>> sources = new ArrayList<>();

    public Delivery(Cluster cluster, Duration pollInterval) {
        sources.add(cluster.events(pollInterval));
        cluster.hosts.forEach(host -> sources.add(cluster.samples(host)));
    }

    /** Each record as soon as it exists. */
    public List<SpecificRecord> prompt() {
        return withBridgeBehind(Duration.ZERO);
    }

    public List<SpecificRecord> withBridgeBehind(Duration delay) {
        List<Arrival> arrivals = new ArrayList<>();
        for (int source = 0; source < sources.size(); source++) {
            long atMs = 0;
            for (SpecificRecord record : sources.get(source)) {
                atMs = Math.max(atMs, timeMs(record) + (source == 0 ? delay.toMillis() : 0));
                arrivals.add(new Arrival(atMs, record));
            }
        }
        return inOrder(arrivals);
    }

    /** Each source stalls now and then for up to an hour, and now and then sends its last records again. */
    public List<SpecificRecord> erratic(Random random) {
        List<Arrival> arrivals = new ArrayList<>();
        for (List<? extends SpecificRecord> source : sources) {
            long atMs = 0;
            for (int next = 0; next < source.size(); next++) {
                long delayMs = random.nextInt(60) > 0
                        ? random.nextInt(8_000)
                        : random.nextInt(20) > 0 ? random.nextInt(200_000) : random.nextInt(3_600_000);
                atMs = Math.max(atMs, timeMs(source.get(next)) + delayMs);
                int repeated = random.nextInt(25) == 0 ? random.nextInt(Math.min(next, 40) + 1) : 0;
                for (SpecificRecord record : source.subList(next - repeated, next + 1)) {
                    arrivals.add(new Arrival(atMs, record));
                }
            }
        }
        return inOrder(arrivals);
    }

    private static List<SpecificRecord> inOrder(List<Arrival> arrivals) {
        return arrivals.stream()
                .sorted(Comparator.comparingLong(Arrival::atMs))
                .map(Arrival::record)
                .toList();
    }

    /** When the record comes to exist. */
    public static long timeMs(SpecificRecord record) {
        if (record instanceof NodeSample sample) {
            return sample.getReadings().get(0).getAtMs();
        }
        return (record instanceof JobEvent event ? event.getAt() : ((BridgeProgress) record).getThrough())
                .toEpochMilli();
    }
}
