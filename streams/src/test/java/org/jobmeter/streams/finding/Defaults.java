package org.jobmeter.streams.finding;

import java.time.Duration;
import java.util.Map;
import java.util.Set;

/** The thresholds that a site starts with, and two smaller kinds of GPU. */
public final class Defaults {
    public static final Thresholds THRESHOLDS = new Thresholds(
            0.25,
            0.15,
            0.05,
            0.65,
            0.5,
            0.5,
            0.25,
            Duration.ofMinutes(5),
            Duration.ofMinutes(30),
            0.8,
            2L << 30,
            Duration.ofMinutes(30),
            0.2,
            Map.of("1g.10gb", 10L << 30, "l4", 24L << 30),
            Set.of());

    private Defaults() {}
}
