package org.jobmeter.collector;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.LongSupplier;
import org.jobmeter.schemas.Failure;

/** Time that runs evenly from the node's boot, whatever is done to the wall clock meanwhile. */
public record NodeClock(String bootId, long bootedAtMs, LongSupplier uptimeMs) {
    public static NodeClock ofThisMachine() {
        try {
            // On Linux this is CLOCK_MONOTONIC, which all processes of one boot share.
            LongSupplier uptimeMs = () -> System.nanoTime() / 1_000_000;
            String bootId =
                    Files.readString(Path.of("/proc/sys/kernel/random/boot_id")).strip();
            return new NodeClock(bootId, System.currentTimeMillis() - uptimeMs.getAsLong(), uptimeMs);
        } catch (IOException e) {
            throw Failure.of("the collector needs Linux and /proc", e);
        }
    }

    public long nowMs() {
        return bootedAtMs + uptimeMs.getAsLong();
    }
}
