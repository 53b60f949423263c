package org.jobmeter.streams.measure;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jobmeter.schemas.state.Series;

/** How a {@link Series} folds values into its steps. A series that gets too long doubles its step. */
public enum Steps {
    MEAN,
    PEAK;

    private static final int MAX_POINTS = 128;
    private static final int SPARE_POINTS = 16;
    private static final int POINT_BYTES = 2 * Float.BYTES;

    /** Adds a value that held between two times, both counted from the run's start. */
    public void add(Series series, long fromMs, long toMs, double value) {
        long end = Math.max(1, toMs);
        long begin = Math.max(0, Math.min(fromMs, end - 1));
        while (end > series.getStepMs() * MAX_POINTS) {
            halve(series);
        }
        long step = series.getStepMs();
        int needed = (int) ((end - 1) / step + 1);
        if (needed > length(series)) {
            lengthen(series, needed);
        }
        for (int point = (int) (begin / step); point < needed; point++) {
            long overlapMs = Math.min(end, (point + 1) * step) - Math.max(begin, point * step);
            fold(series.getPoints(), point, value, (double) overlapMs);
        }
    }

    /** The values in steps of the given length, a multiple of the series' own; NaN where there is none. */
    public double[] values(Series series, long stepMs, int length) {
        ByteBuffer points = regroup(series, (int) (stepMs / series.getStepMs()), length);
        double[] values = new double[length];
        Arrays.setAll(values, point -> weight(points, point) > 0 ? value(points, point) : Double.NaN);
        return values;
    }

    public static int length(Series series) {
        return series.getPoints().limit() / POINT_BYTES;
    }

    /** With room for the rest of a batch beyond the limit, which is not stored. */
    private static void lengthen(Series series, int length) {
        if (series.getPoints().capacity() < length * POINT_BYTES) {
            series.setPoints(ByteBuffer.allocate((length + SPARE_POINTS) * POINT_BYTES)
                    .put(series.getPoints().duplicate())
                    .rewind());
        }
        series.getPoints().limit(length * POINT_BYTES);
    }

    private void halve(Series series) {
        series.setPoints(regroup(series, 2, (length(series) + 1) / 2));
        series.setStepMs(2 * series.getStepMs());
    }

    private ByteBuffer regroup(Series series, int group, int length) {
        ByteBuffer from = series.getPoints();
        ByteBuffer to = ByteBuffer.allocate(length * POINT_BYTES);
        for (int point = 0; point < length(series); point++) {
            if (weight(from, point) > 0) {
                fold(to, point / group, value(from, point), weight(from, point));
            }
        }
        return to;
    }

    private void fold(ByteBuffer points, int point, double value, double weightMs) {
        double before = value(points, point);
        double weight = weight(points, point) + weightMs;
        double folded = this == PEAK ? Math.max(before, value) : before + (value - before) * weightMs / weight;
        points.putFloat(point * POINT_BYTES, (float) folded)
                .putFloat(point * POINT_BYTES + Float.BYTES, (float) weight);
    }

    private static double value(ByteBuffer points, int point) {
        return points.getFloat(point * POINT_BYTES);
    }

    private static double weight(ByteBuffer points, int point) {
        return points.getFloat(point * POINT_BYTES + Float.BYTES);
    }
}
