package org.jobmeter.store;

import static java.util.Objects.requireNonNull;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jobmeter.schemas.DriverState;
import org.jobmeter.schemas.Gpu;
import org.jobmeter.schemas.GpuReading;
import org.jobmeter.schemas.HostName;
import org.jobmeter.schemas.NodeSample;
import org.jobmeter.schemas.Reading;
import org.jspecify.annotations.Nullable;

/**
 * Writes samples, and keeps each host's inventory and last sign of life. COPY cannot skip a row that is there already,
 * so a sample that is not after its host's last one is left out here.
 */
final class Samples {
    /** A host's row is written again after so long for each host beyond a few, up to a limit, or when it has news. */
    private static final long REST_MS_PER_HOST = 10;

    private static final int FEW_HOSTS = 50;
    private static final long LONGEST_REST_MS = 60_000;

    /** With no inventory, the row keeps the one that it has. */
    private record Heard(
            String cluster,
            String host,
            Instant heard_at,
            @Nullable Instant read_at,
            @Nullable String rack,
            DriverState driver_state,
            @Nullable String driver_version,
            int interval_ms,
            @Nullable Long clock_correction_ms,
            long dropped_samples,
            @Nullable List<Gpu> gpus,
            List<GpuReading> readings) {}

    private static final class Collector {
        long lastReadingMs;
        long writtenMs;

        @Nullable
        DriverState writtenState;

        @Nullable
        List<Gpu> writtenInventory;
    }

    private final Connection connection;
    private final Map<String, Collector> collectors = new HashMap<>();
    private final SampleRows rows = new SampleRows();
    private final Incidents incidents = new Incidents();
    private final Map<String, Heard> heard = new HashMap<>();

    Samples(Connection connection) {
        this.connection = connection;
    }

    void add(NodeSample sample, long receivedMs) throws SQLException {
        String host = HostName.shortName(sample.getHost());
        String key = sample.getCluster() + "/" + host;
        Collector collector = collectors.get(key);
        if (collector == null) {
            Collector found = new Collector();
            Sql.query(
                    connection,
                    "read-last-reading",
                    row -> found.lastReadingMs = row.getLong(1),
                    host,
                    sample.getCluster());
            collectors.put(key, found);
            collector = found;
        }
        List<GpuReading> last = List.of();
        if (!sample.getReadings().isEmpty()) {
            if (sample.getReadings().get(0).getAtMs() <= collector.lastReadingMs) {
                return;
            }
            Reading reading = sample.getReadings().get(sample.getReadings().size() - 1);
            collector.lastReadingMs = reading.getAtMs();
            last = reading.getGpus();
            rows.add(sample);
            incidents.add(sample);
        }
        if (collector.writtenState != sample.getDriverState()
                || System.currentTimeMillis() - collector.writtenMs
                        >= Math.min(LONGEST_REST_MS, REST_MS_PER_HOST * (collectors.size() - FEW_HOSTS))
                || heard.containsKey(key)) {
            heard.put(
                    key,
                    new Heard(
                            sample.getCluster(),
                            host,
                            Instant.ofEpochMilli(receivedMs),
                            collector.lastReadingMs == 0 ? null : Instant.ofEpochMilli(collector.lastReadingMs),
                            sample.getRack(),
                            sample.getDriverState(),
                            sample.getDriverVersion(),
                            sample.getIntervalMs(),
                            sample.getClockCorrectionMs(),
                            sample.getDroppedSamples(),
                            sample.getGpus().equals(collector.writtenInventory) ? null : sample.getGpus(),
                            last));
        }
    }

    /** After a failure this object is of no more use, since it remembers what was not committed. */
    void write() throws SQLException {
        rows.write(connection);
        Batch.insert(connection, "write-collectors", heard.values());
        heard.forEach((key, row) -> {
            Collector collector = requireNonNull(collectors.get(key));
            collector.writtenMs = System.currentTimeMillis();
            collector.writtenState = row.driver_state();
            collector.writtenInventory = row.gpus() == null ? collector.writtenInventory : row.gpus();
        });
        incidents.write(connection);

        heard.clear();
    }
}
