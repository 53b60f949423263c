package org.jobmeter.collector.spool;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jobmeter.collector.NodeClock;
import org.jobmeter.schemas.Failure;
import org.jobmeter.schemas.NodeSample;
import org.jobmeter.schemas.PrivateFiles;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * When each boot of the node was by the broker's clock, learnt from its acknowledgements. Readings are timed from the
 * boot, so that one figure sets all of them right, also those taken before the broker could be reached.
 */
final class BrokerClock {
    private static final Logger LOG = LoggerFactory.getLogger(BrokerClock.class);
    /** Less is left alone: the node's clock may be the better one. */
    private static final long TOLERANCE_MS = 500;

    private static final int BOOTS_REMEMBERED = 16;

    private final NodeClock node;
    private final Path file;
    private final Map<String, Long> bootedAtMs = new LinkedHashMap<>();

    BrokerClock(NodeClock node, Path directory) {
        this.node = node;
        file = directory.resolve("boots");
        try {
            for (String line : Files.exists(file) ? Files.readAllLines(file) : List.<String>of()) {
                int blank = line.indexOf(' ');
                bootedAtMs.put(line.substring(0, blank), Long.valueOf(line.substring(blank + 1)));
            }
        } catch (IOException | NumberFormatException | IndexOutOfBoundsException e) {
            LOG.warn("cannot read {}, so the clock is checked anew: {}", file, Failure.describe(e));
        }
    }

    /** The broker stamped a record with its time, somewhere between these two uptimes. */
    void acknowledged(long brokerMs, long sentUptimeMs, long answeredUptimeMs) {
        long earliest = brokerMs - answeredUptimeMs;
        long latest = brokerMs - sentUptimeMs;
        long believed = bootedAtMs.getOrDefault(node.bootId(), node.bootedAtMs());
        boolean off = believed < earliest - TOLERANCE_MS || believed > latest + TOLERANCE_MS;
        if (off) {
            LOG.warn("This node's clock is {} ms off the broker's: correcting the samples.", believed - earliest);
        }
        if (off || !bootedAtMs.containsKey(node.bootId())) {
            bootedAtMs.put(node.bootId(), off ? earliest : believed);
            save();
        }
    }

    private void save() {
        try {
            PrivateFiles.write(
                    file,
                    bootedAtMs.entrySet().stream()
                            .skip(Math.max(0, bootedAtMs.size() - BOOTS_REMEMBERED))
                            .map(boot -> boot.getKey() + " " + boot.getValue() + "\n")
                            .collect(Collectors.joining()));
        } catch (IOException e) {
            LOG.warn("cannot write {}: {}", file, Failure.describe(e));
        }
    }

    /** Moves the sample's times to the broker's clock. A boot that never reached it is taken to err as this one. */
    void correct(NodeSample sample) {
        long claimed = requireNonNullElse(sample.getBootedAtMs(), node.bootedAtMs());
        long presentError = bootedAtMs.getOrDefault(node.bootId(), node.bootedAtMs()) - node.bootedAtMs();
        long shift = bootedAtMs.getOrDefault(sample.getBootId(), claimed + presentError) - claimed;
        sample.setBootedAtMs(claimed + shift);
        sample.setClockCorrectionMs(shift);
        sample.getReadings().forEach(reading -> reading.setAtMs(reading.getAtMs() + shift));
    }
}
