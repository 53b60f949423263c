package org.jobmeter.cli;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import org.jobmeter.cli.service.PrivatePipeline;
import org.jobmeter.cli.service.Replay;
import org.jobmeter.cli.service.Site;
import org.jobmeter.node.Services;
import org.jobmeter.node.settings.Settings;
import org.jobmeter.schemas.JobReport;
import org.jobmeter.simulator.Cluster;
import org.jobmeter.simulator.Delivery;
import org.jobmeter.simulator.Span;
import org.jobmeter.store.Database;
import org.jobmeter.store.Store;

/** Simulated clusters in a real database, by way of a real broker. */
public final class Simulated {
    public static final Site SITE = new Site(new Settings(Map.of(), Map.of("HOME", "/nonexistent"), null));

    private Simulated() {}

    /** Stores all that comes of the cluster, and returns the reports. */
    static List<JobReport> store(Cluster cluster, Database database) throws InterruptedException {
        try (Services services = new Services()) {
            Replay replay = new Replay();
            replay.add(new Delivery(cluster, Duration.ofHours(1)).prompt()::forEach);
            PrivatePipeline pipeline = new PrivatePipeline(services, SITE.rules(true));
            List<JobReport> reports = replay.through(pipeline);
            new Store(pipeline.kafka(), database).catchUp();
            return reports;
        }
    }

    /** A whole number of hours that ended a little while ago. */
    static Span lastHours(int hours) {
        long endMs =
                Instant.now().minusSeconds(60).truncatedTo(ChronoUnit.MINUTES).toEpochMilli();
        return new Span(endMs - Duration.ofHours(hours).toMillis(), endMs);
    }
}
