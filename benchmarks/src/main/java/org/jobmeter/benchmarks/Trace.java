package org.jobmeter.benchmarks;

import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.NamedCsvRecord;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** One real GPU's energy counter and power, polled about ten times a second. */
final class Trace {
    private static final long STEP_MS = 100;

    private record Poll(long millijoules, double watts) {}

    private final NavigableMap<Long, Poll> polls = new TreeMap<>();

    /** A trace for each GPU in some files, which are the parts of one CSV text. */
    static List<Trace> read(List<Path> parts) throws IOException {
        StringBuilder text = new StringBuilder();
        for (Path part : parts) {
            text.append(Files.readString(part));
        }
        Map<String, Trace> byGpu = new TreeMap<>();
        try (CsvReader<NamedCsvRecord> rows = CsvReader.builder().ofNamedCsvRecord(text.toString())) {
            rows.forEach(row -> byGpu.computeIfAbsent(row.getField("gpu"), unused -> new Trace())
                    .polls
                    .put(
                            Math.round(Double.parseDouble(row.getField("timestamp")) * 1000),
                            new Poll(
                                    Long.parseLong(row.getField("energy_mj")),
                                    Double.parseDouble(row.getField("power_w")))));
        }
        return List.copyOf(byGpu.values());
    }

    long firstMs() {
        return polls.firstKey();
    }

    long lastMs() {
        return polls.lastKey();
    }

    /**
     * What a reading at this time gets: the counter at its last step. The traces have pauses of up to five seconds
     * between two polls, in which the counter is taken to go on stepping, or else to stand still.
     */
    long counter(long atMs, boolean standsStill) {
        long polledMs = polls.floorKey(atMs);
        return Math.round(trueMillijoules(standsStill ? polledMs : atMs - (atMs - polledMs) % STEP_MS));
    }

    double watts(long atMs) {
        return polls.floorEntry(atMs).getValue().watts();
    }

    /** What the board has really used by then: the counter, in a straight line between its polls. */
    double trueMillijoules(long atMs) {
        Map.Entry<Long, Poll> before = polls.floorEntry(atMs);
        Map.Entry<Long, Poll> after = polls.higherEntry(atMs);
        double share = (double) (atMs - before.getKey()) / (after.getKey() - before.getKey());
        return before.getValue().millijoules()
                + share * (after.getValue().millijoules() - before.getValue().millijoules());
    }
}
