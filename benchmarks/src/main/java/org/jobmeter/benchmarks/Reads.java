package org.jobmeter.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.jobmeter.schemas.Failure;
import org.jobmeter.simulator.Fleet;

/** Commands and Grafana's panels on a database with a million jobs, and a week of 1,000 GPUs. */
final class Reads {
    private static final int TRIES = 3;

    private Reads() {}

    static void run() throws Exception {
        System.out.printf("%nReading: a million jobs in a year, and a week of 1,000 GPUs%n");
        try (Deployment jobmeter = new Deployment()) {
            Fleet fleet = new Fleet(
                    125,
                    System.currentTimeMillis() - Duration.ofHours(1).toMillis(),
                    Duration.ofSeconds(10),
                    Duration.ofMinutes(40),
                    5);
            try (Feed feed = new Feed(fleet, jobmeter);
                    InputStream script = requireNonNull(Reads.class.getResourceAsStream("multiply.sql"))) {
                feed.send(Duration.ofHours(1), Double.MAX_VALUE);
                jobmeter.drain();
                Thread.sleep(21_000); // For the store's rates.
                jobmeter.stopConsumers();
                jobmeter.query(new String(script.readAllBytes(), UTF_8), row -> {});
            }
            jobmeter.query("VACUUM ANALYZE", row -> {});
            jobmeter.query("UPDATE jobmeter_data.collectors SET heard_at = now() + interval '1 hour'", row -> {});
            System.out.printf(
                    "  %.0f reports, %.0f rows of samples%n",
                    jobmeter.number("SELECT count(*) FROM jobmeter.job_reports"),
                    jobmeter.number("SELECT approximate_row_count('jobmeter_data.node_samples')"));
            for (String command : List.of(
                    "report 7",
                    "report 7 --format html",
                    "why 7",
                    "jobs",
                    "jobs -u user7",
                    "jobs -G --sort waste",
                    "jobs --finding any",
                    "gpus",
                    "usage --from 365d",
                    "usage --by host --from 365d --as-of 1m",
                    "usage --from 365d --format html",
                    "--version")) {
                System.out.printf(
                        "  %5.0f ms  jobmeter %s%n",
                        medianMs(() -> succeed(jobmeter.command(command.split(" ", -1)))), command);
            }
            panels(jobmeter);
        }
    }

    private static void panels(Deployment jobmeter) throws Exception {
        Map<String, Double> ms = new HashMap<>();
        try (Connection connection = jobmeter.database().connect();
                Statement statement = connection.createStatement()) {
            for (String view : List.of("job_reports WHERE job_id = '7'", "live_jobs ORDER BY started_at LIMIT 1")) {
                List<String> run = new ArrayList<>();
                jobmeter.query("SELECT run_id FROM jobmeter." + view, run::addAll);
                Map<String, List<String>> variables = Map.of(
                        "cluster",
                        List.of("fleet"),
                        "host",
                        List.of("node1"),
                        "run",
                        run,
                        "rack",
                        IntStream.range(0, 16).mapToObj(rack -> "rack" + rack).toList());
                for (GrafanaQuery query : GrafanaQuery.all()) {
                    if (!ms.containsKey(query.name()) || query.sql().contains("${run")) {
                        ms.merge(
                                query.name(),
                                medianMs(() -> statement.execute(query.expand(variables, Instant.now()))),
                                Math::max);
                    }
                }
            }
        }
        System.out.printf("  The slowest of Grafana's %d statements:%n", ms.size());
        ms.entrySet().stream()
                .sorted(Map.Entry.<String, Double>comparingByValue().reversed())
                .limit(12)
                .forEach(panel -> System.out.printf("  %5.0f ms  %s%n", panel.getValue(), panel.getKey()));
    }

    private static boolean succeed(List<String> command) throws IOException, InterruptedException {
        if (new ProcessBuilder(command)
                        .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                        .redirectError(ProcessBuilder.Redirect.DISCARD)
                        .start()
                        .waitFor()
                != 0) {
            throw new Failure(command + " failed");
        }
        return true;
    }

    private static double medianMs(Callable<?> work) throws Exception {
        double[] ms = new double[TRIES];
        for (int i = 0; i < TRIES; i++) {
            long began = System.nanoTime();
            work.call();
            ms[i] = (System.nanoTime() - began) / 1e6;
        }
        Arrays.sort(ms);
        return ms[TRIES / 2];
    }
}
