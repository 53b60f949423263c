package org.jobmeter.collector.log;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jobmeter.collector.gpu.GaugeMeter;
import org.jobmeter.schemas.Gpu;
import org.jobmeter.schemas.GpuReading;
import org.jobmeter.schemas.NodeSample;
import org.jobmeter.schemas.Reading;
import org.jspecify.annotations.Nullable;

/**
 * Folds a log's polls into readings at least a second apart. Between two polls each value is taken to run in a straight
 * line, and across a gap to be unknown.
 */
final class Folding {
    private static final long SHORTEST_INTERVAL_MS = 1_000;
    private static final int READINGS_PER_SAMPLE = 60;

    /** One GPU since the last reading. */
    private static final class Track {
        private final GaugeMeter watts = new GaugeMeter();
        private final GaugeMeter utilization = new GaugeMeter();
        private final GaugeMeter memoryUtilization = new GaugeMeter();
        private final Gpu gpu;
        private @Nullable Row last;
        private @Nullable Long memoryBytes;

        Track(Gpu gpu) {
            this.gpu = gpu;
        }

        void add(@Nullable Row row, long ms) {
            if (row != null && last != null) {
                between(watts, last.watts(), row.watts(), ms);
                between(utilization, last.utilization(), row.utilization(), ms);
                between(memoryUtilization, last.memoryUtilization(), row.memoryUtilization(), ms);
            }
            for (Row end : Arrays.asList(last, row)) {
                Long bytes = end == null ? null : bytes(end.memoryUsedMib());
                memoryBytes = bytes == null
                        ? memoryBytes
                        : Long.valueOf(Math.max(bytes, requireNonNullElse(memoryBytes, 0L)));
            }
            last = row;
        }

        private static void between(GaugeMeter meter, @Nullable Double from, @Nullable Double to, long ms) {
            if (from != null && to != null) {
                meter.add(from, ms);
                meter.add(to, ms);
            }
        }

        GpuReading take(int position) {
            GpuReading reading = new GpuReading(
                    position,
                    null,
                    watts.take(),
                    utilization.take(),
                    memoryUtilization.take(),
                    null,
                    memoryBytes,
                    null,
                    List.of(),
                    null,
                    null);
            memoryBytes = null;
            return reading;
        }
    }

    private final NodeSample template;
    private final Consumer<NodeSample> samples;
    private final Map<String, Track> tracks = new LinkedHashMap<>();
    private final Map<String, Row> poll = new LinkedHashMap<>();
    private final List<Reading> readings = new ArrayList<>();
    private long polledMs;
    private long readMs;

    Folding(String cluster, String host, long pollMs, Consumer<NodeSample> samples) {
        this.samples = samples;
        template = NodeSample.newBuilder()
                .setCluster(cluster)
                .setHost(host)
                .setCollectorId("nvidia-smi")
                .setSequence(0)
                .setIntervalMs((int) Math.min(Integer.MAX_VALUE, Math.max(SHORTEST_INTERVAL_MS, pollMs)))
                .build();
    }

    /** A poll is over when one of its GPUs comes again. */
    void add(Row row) {
        if (poll.containsKey(row.gpu())) {
            endPoll();
        }
        poll.put(row.gpu(), row);
        tracks.computeIfAbsent(row.gpu(), unused -> new Track(describe(row)));
    }

    void finish() {
        endPoll();
        read();
        send();
    }

    private Gpu describe(Row row) {
        // nvidia-smi lists the GPUs in the order of their indices.
        int index = requireNonNullElse(row.index(), tracks.size());
        return Gpu.newBuilder()
                .setUuid(requireNonNullElse(row.uuid(), "#" + index))
                .setIndex(index)
                .setModel(row.model())
                .setMemoryTotalBytes(bytes(row.memoryTotalMib()))
                .build();
    }

    private static @Nullable Long bytes(@Nullable Double mebibytes) {
        return mebibytes == null ? null : Math.round(mebibytes * (1 << 20));
    }

    private void endPoll() {
        long atMs = Math.max(polledMs, poll.values().iterator().next().atMs());
        if (atMs - polledMs > SHORTEST_INTERVAL_MS) {
            read(); // So that a long step, which may be a gap, has a reading to itself.
        }
        tracks.forEach((gpu, track) -> track.add(poll.get(gpu), atMs - polledMs));
        poll.clear();
        polledMs = atMs;
        if (atMs - readMs >= SHORTEST_INTERVAL_MS) {
            read();
        }
    }

    private void read() {
        if (polledMs > readMs) {
            List<GpuReading> gpus = new ArrayList<>();
            tracks.values().forEach(track -> gpus.add(track.take(gpus.size())));
            readings.add(new Reading(polledMs, 1, gpus, List.of()));
            readMs = polledMs;
        }
        if (readings.size() == READINGS_PER_SAMPLE) {
            send();
        }
    }

    private void send() {
        if (!readings.isEmpty()) {
            NodeSample sample = NodeSample.newBuilder(template).build();
            sample.setSequence(readMs); // It rises from one file to the next too.
            sample.setGpus(tracks.values().stream().map(track -> track.gpu).toList());
            sample.setReadings(List.copyOf(readings));
            samples.accept(sample);
            readings.clear();
        }
    }
}
