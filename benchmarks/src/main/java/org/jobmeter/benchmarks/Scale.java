package org.jobmeter.benchmarks;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.avro.specific.SpecificRecord;
import org.jobmeter.schemas.EventKind;
import org.jobmeter.schemas.JobEvent;
import org.jobmeter.schemas.JobReading;
import org.jobmeter.schemas.NodeSample;
import org.jobmeter.simulator.Fleet;

/** The pipeline under load: how much it bears, how soon a report is there, and how fast it makes up for an outage. */
final class Scale {
    private static final int NODES_OF_10_000_GPUS = 1250;

    private Scale() {}

    static void sustain() throws Exception {
        int nodes = Integer.parseInt(requireNonNullElse(System.getenv("NODES"), "12500"));
        System.out.printf("%nSustained: %d nodes of 8 GPUs, a reading each second%n", nodes);
        try (Deployment jobmeter = new Deployment()) {
            Fleet fleet = new Fleet(nodes, System.currentTimeMillis(), Duration.ofSeconds(1), Duration.ofHours(1), 2);
            try (Feed feed = new Feed(fleet, jobmeter)) {
                Map<String, Double> before = Map.of();
                long readings = 0;
                for (int minute = -1; minute <= 5; minute++) { // The first two warm it up.
                    feed.send(Duration.ofMinutes(1), Double.MAX_VALUE);
                    System.out.printf(
                            "  minute %d: %d records of lag, the sender %.1f s behind%n",
                            minute, jobmeter.lag(), Math.max(0, System.currentTimeMillis() - fleet.nextMs()) / 1000.0);
                    if (minute == 0) {
                        before = jobmeter.cpuSeconds();
                        readings = feed.readings();
                    }
                }
                jobmeter.drain();
                Efficiency.print("jobmeter", feed.readings() - readings, before, jobmeter.cpuSeconds());
                jobmeter.check(fleet, feed.readings());
            }
        }
    }

    static void latency() throws Exception {
        System.out.printf(
                "%nFrom the finish event and the last boundary sample to SQL: 10,000 GPUs, 20 ends a second%n");
        Map<String, Long> sentMs = new ConcurrentHashMap<>();
        try (Deployment jobmeter = new Deployment()) {
            Fleet fleet = new Fleet(
                    NODES_OF_10_000_GPUS,
                    System.currentTimeMillis(),
                    Duration.ofSeconds(10),
                    Duration.ofSeconds(250),
                    3);
            try (Feed feed = new Feed(fleet, jobmeter)) {
                // Until the first 5,000 starts are worked off, and the second round of jobs has begun to end.
                feed.send(Duration.ofSeconds(280), Double.MAX_VALUE);
                feed.onSent(records -> records.stream()
                        .flatMap(Scale::endedJobs)
                        .forEach(job -> sentMs.merge(job, System.currentTimeMillis(), Math::max)));
                feed.send(Duration.ofSeconds(40), Double.MAX_VALUE);
                feed.onSent(records -> {});
                feed.send(Duration.ofSeconds(8), Double.MAX_VALUE);
                List<Double> seconds = new ArrayList<>();
                // The time of a row's commit is a few milliseconds after the one that it bears.
                jobmeter.query(
                        "SELECT job_id, extract(epoch FROM stored_at) FROM jobmeter.job_reports WHERE complete",
                        row -> Optional.ofNullable(sentMs.get(row.get(0)))
                                .ifPresent(ms -> seconds.add(Double.parseDouble(row.get(1)) - ms / 1000.0)));
                Collections.sort(seconds);
                System.out.printf(
                        "  %d of %d runs: median %.2f s, 99th percentile %.2f s%n",
                        seconds.size(),
                        sentMs.size(),
                        seconds.get(seconds.size() / 2),
                        seconds.get(seconds.size() * 99 / 100));
                jobmeter.drain();
                jobmeter.check(fleet, feed.readings());
            }
        }
    }

    private static Stream<String> endedJobs(SpecificRecord record) {
        if (record instanceof NodeSample sample) {
            return sample.getReadings().stream()
                    .flatMap(reading -> reading.getJobs().stream())
                    .filter(JobReading::getEnded)
                    .map(JobReading::getNodeJobId);
        }
        return record instanceof JobEvent event && event.getKind() == EventKind.FINISHED
                ? Stream.of(event.getJob().getJobId())
                : Stream.empty();
    }

    static void catchUp() throws Exception {
        System.out.printf("%nCatching up after an hour's outage: 10,000 GPUs at default settings%n");
        try (Deployment jobmeter = new Deployment()) {
            Fleet fleet = new Fleet(
                    NODES_OF_10_000_GPUS,
                    System.currentTimeMillis() - Duration.ofHours(2).toMillis(),
                    Duration.ofSeconds(10),
                    Duration.ofHours(1),
                    4);
            try (Feed feed = new Feed(fleet, jobmeter)) {
                feed.send(Duration.ofSeconds(30), Double.MAX_VALUE);
                jobmeter.drain();
                jobmeter.stopConsumers();
                long readings = feed.readings();
                feed.send(Duration.ofHours(1), Double.MAX_VALUE);
                long beganMs = System.currentTimeMillis();
                jobmeter.startConsumers();
                Map<String, Double> before = jobmeter.cpuSeconds();
                jobmeter.drain();
                while (jobmeter.number("SELECT count(*) FROM jobmeter.job_reports WHERE complete")
                        < 0.995 * fleet.trueMillijoules().size()) {
                    Thread.sleep(500);
                }
                System.out.printf(
                        "  %.0f s from the start of both services%n", (System.currentTimeMillis() - beganMs) / 1000.0);
                Efficiency.print("jobmeter", feed.readings() - readings, before, jobmeter.cpuSeconds());
                jobmeter.check(fleet, feed.readings());
            }
        }
    }
}
