package org.jobmeter.store;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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
    private record Heard(
            String cluster,
            String host,
            Instant heard_at,
            @Nullable Instant read_at,
            NodeSample sample,
            List<GpuReading> readings) {}

    private final Map<String, Long> lastReadingMs = new HashMap<>();
    private final List<NodeSample> rows = new ArrayList<>();
    private final Incidents incidents = new Incidents();
    private final Map<String, Heard> heard = new HashMap<>();

    Samples(Connection connection) throws SQLException {
        Sql.query(
                connection,
                "read-collectors",
                row -> lastReadingMs.put(HostName.key(row.getString(1), row.getString(2)), row.getLong(3)));
    }

    void add(NodeSample sample, long receivedMs) {
        String key = HostName.key(sample.getCluster(), sample.getHost());
        List<Reading> readings = sample.getReadings();
        if (!readings.isEmpty()) {
            if (readings.get(0).getAtMs() <= lastReadingMs.getOrDefault(key, 0L)) {
                return;
            }
            lastReadingMs.put(key, readings.get(readings.size() - 1).getAtMs());
            rows.add(sample);
            incidents.add(sample);
        }
        Long readMs = lastReadingMs.get(key);
        heard.put(
                key,
                new Heard(
                        sample.getCluster(),
                        HostName.shortName(sample.getHost()),
                        Instant.ofEpochMilli(receivedMs),
                        readMs == null ? null : Instant.ofEpochMilli(readMs),
                        sample,
                        readings.isEmpty()
                                ? List.of()
                                : readings.get(readings.size() - 1).getGpus()));
    }

    /** After a failure this object is of no more use, since it remembers what was not committed. */
    void write(Connection connection) throws SQLException {
        if (!rows.isEmpty()) {
            SampleRows.copy(connection, rows);
        }
        heard.values().forEach(collector -> collector.sample().setReadings(List.of()));
        Batch.insert(connection, "write-collectors", heard.values());
        incidents.write(connection);
        rows.clear();
        heard.clear();
    }
}
