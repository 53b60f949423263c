package org.jobmeter.store;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jobmeter.schemas.GpuHealth;
import org.jobmeter.schemas.GpuReading;
import org.jobmeter.schemas.HostName;
import org.jobmeter.schemas.NodeSample;
import org.jobmeter.schemas.Reading;
import org.jspecify.annotations.Nullable;

/** The XID events, uncorrected ECC errors and losses of GPUs in samples. They are kept after the samples have gone. */
final class Incidents {
    /**
     * One row.
     *
     * @param occurrence the same for every reading that shows the same incident
     */
    private record Incident(
            String gpu_uuid,
            String kind,
            String occurrence,
            Instant at,
            String cluster,
            String host,
            @Nullable Long code) {}

    private final Map<List<String>, Incident> found = new LinkedHashMap<>();

    /** For each GPU and kind, the last occurrence written, so that a lasting one is not offered again and again. */
    private final Map<List<String>, String> written = new HashMap<>();

    void add(NodeSample sample) {
        for (Reading reading : sample.getReadings()) {
            for (GpuReading gpu : reading.getGpus()) {
                GpuHealth health = gpu.getHealth();
                if (health == null) {
                    continue;
                }
                for (int xid : health.getXids()) {
                    add(sample, reading, gpu, "XID", xid + "@" + reading.getAtMs(), (long) xid);
                }
                Long errors = health.getEccUncorrected();
                if (errors != null && errors > 0) {
                    add(sample, reading, gpu, "ECC_UNCORRECTED", errors + "@" + sample.getBootId(), errors);
                }
                if (health.getLost()) {
                    add(sample, reading, gpu, "LOST", "@" + sample.getBootId(), null);
                }
            }
        }
    }

    private void add(
            NodeSample sample, Reading reading, GpuReading gpu, String kind, String occurrence, @Nullable Long code) {
        String uuid = sample.getGpus().get(gpu.getGpu()).getUuid();
        if (!occurrence.equals(written.put(List.of(uuid, kind), occurrence))) {
            found.putIfAbsent(
                    List.of(uuid, kind, occurrence),
                    new Incident(
                            uuid,
                            kind,
                            occurrence,
                            Instant.ofEpochMilli(reading.getAtMs()),
                            sample.getCluster(),
                            HostName.shortName(sample.getHost()),
                            code));
        }
    }

    void write(Connection connection) throws SQLException {
        Batch.insert(connection, "write-incidents", found.values());
        found.clear();
    }
}
