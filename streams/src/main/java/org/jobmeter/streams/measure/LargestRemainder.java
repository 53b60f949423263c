package org.jobmeter.streams.measure;

import java.util.stream.DoubleStream;

/** Splits a whole number in proportion to weights so that the parts add up exactly (Hamilton's method). */
public final class LargestRemainder {
    private LargestRemainder() {}

    /** Equal parts if no weight is positive. Ties go to the earlier part. */
    public static long[] split(long total, double... weights) {
        if (weights.length == 1) {
            return new long[] {total};
        }
        double sum = DoubleStream.of(weights).sum();
        long[] parts = new long[weights.length];
        double[] remainders = new double[weights.length];
        long left = total;
        for (int i = 0; i < weights.length; i++) {
            double exact = sum > 0 ? total * (weights[i] / sum) : (double) total / weights.length;
            parts[i] = Math.min(left, (long) exact);
            remainders[i] = exact - (double) parts[i];
            left -= parts[i];
        }
        for (; left > 0; left--) {
            int largest = 0;
            for (int i = 1; i < remainders.length; i++) {
                largest = remainders[i] > remainders[largest] ? i : largest;
            }
            parts[largest]++;
            remainders[largest]--;
        }
        return parts;
    }
}
