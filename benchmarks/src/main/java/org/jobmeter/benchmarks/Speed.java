package org.jobmeter.benchmarks;

import org.jobmeter.schemas.Failure;

/** The benchmarks of speed and scale, by name. */
public final class Speed {
    private Speed() {}

    public static void main(String[] names) throws Exception {
        for (String name : names) {
            switch (name) {
                case "efficiency" -> Efficiency.run();
                case "growth" -> Growth.run();
                case "sustained" -> Scale.sustain();
                case "latency" -> Scale.latency();
                case "catch-up" -> Scale.catchUp();
                case "reads" -> Reads.run();
                default -> throw new Failure("there is no benchmark named " + name);
            }
        }
    }
}
