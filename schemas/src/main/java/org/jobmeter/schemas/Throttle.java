package org.jobmeter.schemas;

import java.util.List;
import java.util.stream.Stream;

/** NVML's reasons for a lowered clock. Most are ordinary: being idle, a set clock, the power cap. */
public enum Throttle {
    HARDWARE_SLOWDOWN(0x8),
    SOFTWARE_THERMAL(0x20),
    HARDWARE_THERMAL(0x40),
    POWER_BRAKE(0x80);

    private final long bit;

    Throttle(long bit) {
        this.bit = bit;
    }

    /** Those among the bits that are not ordinary. */
    public static List<Throttle> in(long reasons) {
        return Stream.of(values()).filter(reason -> (reasons & reason.bit) != 0).toList();
    }

    public static boolean isSlowed(long reasons) {
        return reasons >= HARDWARE_SLOWDOWN.bit && !in(reasons).isEmpty();
    }
}
