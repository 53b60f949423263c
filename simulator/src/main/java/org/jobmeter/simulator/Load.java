package org.jobmeter.simulator;

import java.util.Random;
import java.util.stream.IntStream;

/** A fraction that changes in steps, repeating after its last. Times count from when it began. */
public final class Load {
    private final long stepMs;
    private final double[] levels;
    /** The integral up to each step, in milliseconds. */
    private final double[] before;

    public Load(long stepMs, double... levels) {
        this.stepMs = stepMs;
        this.levels = levels.clone();
        before = new double[levels.length + 1];
        for (int i = 0; i < levels.length; i++) {
            before[i + 1] = before[i] + levels[i] * stepMs;
        }
    }

    public static Load steady(double level) {
        return new Load(1000, level);
    }

    /** A level with some noise, in steps of 700 ms. With a duty below one it is off for the rest of each cycle. */
    public static Load noisy(Random random, double level, double duty) {
        int steps = 31 + random.nextInt(60);
        return new Load(
                700,
                IntStream.range(0, steps)
                        .mapToDouble(step -> step < (1 - duty) * steps
                                ? 0
                                : Math.min(1, level * (0.92 + 0.16 * random.nextDouble())))
                        .toArray());
    }

    /** The integral between two times, in milliseconds. */
    double integral(long fromMs, long toMs) {
        return toMs <= fromMs ? 0 : upTo(toMs) - upTo(fromMs);
    }

    private double upTo(long atMs) {
        long step = atMs / stepMs;
        int within = (int) (step % levels.length);
        long cycles = step / levels.length;
        return cycles * before[levels.length] + before[within] + levels[within] * (atMs % stepMs);
    }
}
