package org.jobmeter.benchmarks;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jobmeter.schemas.NodeSample;
import org.jobmeter.simulator.Fleet;

/** Values taken for each CPU-second of every server-side process, beside the peers'. */
final class Efficiency {
    private static final int NODES = 1000;
    private static final Duration JOB_LENGTH = Duration.ofHours(1);

    /** So that 1,000 nodes send as often as 10,000 would. */
    private static final int SPEED = 10;

    private Efficiency() {}

    static void run() throws Exception {
        for (int seconds : List.of(1, 10)) {
            System.out.printf("%nEfficiency: a reading every %d s, sent every 10 s%n", seconds);
            Duration interval = Duration.ofSeconds(seconds);
            double best = 0;
            for (Peer.Kind kind : Peer.Kind.values()) {
                try (Peer peer = new Peer(kind, 0, NodeSample::new)) {
                    best = Math.max(
                            best,
                            measure(
                                    kind + " by remote write",
                                    peer,
                                    interval,
                                    Duration.ofSeconds(60),
                                    Duration.ofSeconds(240)));
                }
                best = Math.max(best, seconds == 1 ? 0 : scrape(kind));
            }
            System.out.printf("  jobmeter / the better peer: %.2f%n", jobmeter(interval) / best);
        }
    }

    private static double jobmeter(Duration interval) throws Exception {
        try (Deployment jobmeter = new Deployment()) {
            // Until the compilers are done: after one minute they still take half of the accounting's CPU.
            return measure("jobmeter", jobmeter, interval, Duration.ofMinutes(30), Duration.ofMinutes(5));
        }
    }

    private static Fleet fleet(Duration interval) {
        return new Fleet(
                NODES, System.currentTimeMillis() - Duration.ofMinutes(40).toMillis(), interval, JOB_LENGTH, 1);
    }

    private static double measure(
            String name, Contender contender, Duration interval, Duration warming, Duration length)
            throws InterruptedException {
        Fleet fleet = fleet(interval);
        try (Feed feed = new Feed(fleet, contender)) {
            feed.send(warming, SPEED);
            contender.drain();
            Map<String, Double> before = contender.cpuSeconds();
            long readings = feed.readings();
            feed.send(length, SPEED);
            contender.drain();
            double rate = print(name, feed.readings() - readings, before, contender.cpuSeconds());
            if (contender instanceof Deployment deployment) {
                deployment.check(fleet, feed.readings());
            }
            System.out.printf(
                    "  %.2f bytes a value on disk%n",
                    contender.storedBytes() / feed.readings() / Fleet.VALUES_PER_READING);
            return rate;
        }
    }

    /** A scrape has one reading, so it is compared only where a sample has one too. */
    private static double scrape(Peer.Kind kind) throws IOException, InterruptedException {
        Fleet fleet = fleet(Duration.ofSeconds(10));
        AtomicLong scrapes = new AtomicLong();
        Supplier<NodeSample> samples = () -> {
            scrapes.incrementAndGet();
            return (NodeSample) Stream.generate(() -> fleet.next().get(0))
                    .filter(NodeSample.class::isInstance)
                    .findFirst()
                    .orElseThrow();
        };
        try (Peer peer = new Peer(kind, NODES, samples)) {
            Thread.sleep(7_000);
            Map<String, Double> before = peer.cpuSeconds();
            long done = scrapes.get();
            Thread.sleep(10_000);
            return print(kind + " by scraping", scrapes.get() - done, before, peer.cpuSeconds());
        }
    }

    static double print(String name, long readings, Map<String, Double> before, Map<String, Double> after) {
        StringJoiner parts = new StringJoiner(", ");
        double seconds = 0;
        for (Map.Entry<String, Double> part : after.entrySet()) {
            double used = part.getValue() - before.getOrDefault(part.getKey(), 0.0);
            parts.add("%s %.1f s".formatted(part.getKey(), used));
            seconds += used;
        }
        double rate = readings * Fleet.VALUES_PER_READING / seconds;
        System.out.printf("%s: %.2f M values a CPU-second (%s)%n", name, rate / 1e6, parts);
        return rate;
    }
}
