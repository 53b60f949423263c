package org.jobmeter.collector.log;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What the first rows of a log show of how it was made. */
record Survey(List<Row> rows) {
    static final int ROWS = 2000;

    private static final int MOST_GPUS = 16;

    /** The usual time between two polls. */
    long pollMs() {
        List<Row> first =
                rows.stream().filter(row -> row.gpu().equals(rows.get(0).gpu())).toList();
        long[] gaps = sortedGaps(first);
        return gaps.length == 0 ? 0 : gaps[gaps.length / 2];
    }

    /** Rows that no column tells apart are of several GPUs if they come in bursts, or if their values take turns. */
    boolean mixesGpus() {
        if (rows.stream().noneMatch(row -> row.gpu().isEmpty())) {
            return false;
        }
        long[] gaps = sortedGaps(rows);
        boolean bursts = gaps.length >= 2 && 5 * gaps[gaps.length * 2 / 5] < gaps[gaps.length * 19 / 20];
        boolean oneBurst = gaps.length > 0 && gaps[gaps.length * 2 / 5] == 0;
        boolean counted = requireNonNullElse(rows.get(0).gpuCount(), 0.0) == 1;
        return !counted
                && (bursts
                        || oneBurst
                        || takesTurns(Row::watts)
                        || takesTurns(Row::memoryUsedMib)
                        || takesTurns(Row::model));
    }

    private boolean takesTurns(Function<Row, @Nullable Object> value) {
        double fromRowAbove = repeats(value, 1);
        return IntStream.rangeClosed(2, Math.min(MOST_GPUS, rows.size() / 8))
                .anyMatch(lag -> repeats(value, lag) > fromRowAbove + 0.4);
    }

    /** The fraction of rows whose value is that of the row so many places above. */
    private double repeats(Function<Row, @Nullable Object> value, int lag) {
        return IntStream.range(lag, rows.size())
                .map(i -> Objects.equals(value.apply(rows.get(i)), value.apply(rows.get(i - lag))) ? 1 : 0)
                .average()
                .orElse(0);
    }

    private static long[] sortedGaps(List<Row> rows) {
        return IntStream.range(1, rows.size())
                .mapToLong(i -> rows.get(i).atMs() - rows.get(i - 1).atMs())
                .sorted()
                .toArray();
    }
}
