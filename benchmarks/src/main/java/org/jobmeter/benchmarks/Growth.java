package org.jobmeter.benchmarks;

import static java.util.Objects.requireNonNull;

import java.io.BufferedReader;
import java.io.IOException;
import java.time.Duration;
import org.jobmeter.simulator.Fleet;

/** How time and memory grow with ten times the nodes, the jobs, and the length of the jobs and of the uptime. */
final class Growth {
    private Growth() {}

    static void run() throws Exception {
        System.out.printf("%nGrowth, at default settings%n");
        measure(40, 10, 20);
        measure(400, 10, 20);
        measure(40, 1, 20);
        measure(40, 100, 200);
    }

    private static void measure(int nodes, int jobMinutes, int minutes) throws Exception {
        try (Deployment jobmeter = new Deployment()) {
            Fleet fleet = new Fleet(
                    nodes,
                    System.currentTimeMillis() - Duration.ofHours(4).toMillis(),
                    Duration.ofSeconds(10),
                    Duration.ofMinutes(jobMinutes),
                    6);
            try (Feed feed = new Feed(fleet, jobmeter)) {
                double before = cpuSeconds(jobmeter);
                feed.send(Duration.ofMinutes(minutes), Double.MAX_VALUE);
                jobmeter.drain();
                System.out.printf(
                        "%d nodes, jobs of %d min, for %d min: %.0f CPU-seconds; live heap %d MB in account, %d MB in store%n",
                        nodes,
                        jobMinutes,
                        minutes,
                        cpuSeconds(jobmeter) - before,
                        liveMegabytes(jobmeter, "account"),
                        liveMegabytes(jobmeter, "store"));
                jobmeter.check(fleet, feed.readings());
            }
        }
    }

    private static double cpuSeconds(Deployment jobmeter) {
        return jobmeter.cpuSeconds().values().stream()
                .mapToDouble(Double::doubleValue)
                .sum();
    }

    /** The histogram is made after a full collection, and ends with the total. */
    private static long liveMegabytes(Deployment jobmeter, String part) throws IOException {
        long pid = requireNonNull(jobmeter.parts().get(part)).pid();
        try (BufferedReader lines = new ProcessBuilder("jcmd", Long.toString(pid), "GC.class_histogram")
                .start()
                .inputReader()) {
            String total = lines.lines()
                    .filter(line -> line.startsWith("Total"))
                    .findFirst()
                    .orElseThrow();
            return Long.parseLong(total.substring(total.lastIndexOf(' ') + 1)) / 1_000_000;
        }
    }
}
