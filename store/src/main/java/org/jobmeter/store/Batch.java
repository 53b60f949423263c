package org.jobmeter.store;

import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jobmeter.schemas.BridgeProgress;
import org.jobmeter.schemas.DeadLetter;
import org.jobmeter.schemas.JobEvent;
import org.jobmeter.schemas.JobReport;
import org.jobmeter.schemas.Json;
import org.jobmeter.schemas.LedgerPeriod;
import org.jobmeter.schemas.RunId;
import org.jspecify.annotations.Nullable;

/** Records on their way to the database. Writing them twice leaves what writing them once does. */
public final class Batch {
    /** Any escape in JSON, so that an escaped backslash before "u0000" is not mistaken for a NUL. */
    private static final Pattern ESCAPE = Pattern.compile("\\\\(u0000|.)");

    private record KeyedEvent(String run_id, JobEvent event) {}

    // One statement cannot change a row twice, so each map keeps the last record for its row.
    private final Map<String, KeyedEvent> events = new LinkedHashMap<>();
    private final List<JobReport> reports = new ArrayList<>();
    private final Map<String, Optional<JobReport>> live = new LinkedHashMap<>();
    private final Map<List<Object>, LedgerPeriod> periods = new LinkedHashMap<>();
    private final Map<String, Instant> progress = new HashMap<>();
    private final List<DeadLetter> deadLetters = new ArrayList<>();

    private final boolean replayed;

    /** Reports that are replayed have not come through the live pipeline: they have no ledger lines, and get no mail. */
    public Batch(boolean replayed) {
        this.replayed = replayed;
    }

    public void add(JobEvent event) {
        String runId = RunId.of(event.getJob());
        events.put(runId + " " + event.getKind() + " " + event.getAt(), new KeyedEvent(runId, event));
    }

    public void add(JobReport report) {
        reports.add(report);
    }

    void add(BridgeProgress news) {
        progress.put(news.getCluster(), news.getThrough());
    }

    void add(LedgerPeriod period) {
        periods.put(
                List.of(period.getCluster(), period.getHost(), period.getGpuUuid(), period.getPeriodStart()), period);
    }

    void add(DeadLetter letter) {
        deadLetters.add(letter);
    }

    /** Null says that the run is no longer live. */
    public void addLive(String runId, @Nullable JobReport report) {
        live.put(runId, Optional.ofNullable(report));
    }

    /** Writes the batch in a transaction of its own. */
    public void write(Database database) {
        try (Connection connection = database.connect()) {
            write(connection);
            connection.commit();
        } catch (SQLException e) {
            throw database.failure("cannot write to", e);
        }
    }

    void write(Connection connection) throws SQLException {
        insert(connection, "write-events", events.values());
        ReportRows.addRevisions(connection, reports, replayed);
        insert(connection, "delete-live", live.keySet());
        ReportRows.copy(
                connection,
                "jobmeter_data.live_runs",
                live.values().stream().flatMap(Optional::stream).toList(),
                false);
        insert(connection, "write-ledger", periods.values());
        for (Map.Entry<String, Instant> bridge : progress.entrySet()) {
            Sql.execute(connection, "write-progress", bridge.getKey(), bridge.getValue());
        }
        for (DeadLetter letter : deadLetters) {
            ByteBuffer value = letter.getValue();
            Sql.execute(
                    connection,
                    "write-dead-letter",
                    letter.getTopic(),
                    letter.getPartition(),
                    letter.getOffset(),
                    letter.getReceivedAt(),
                    withoutNul(letter.getReason()),
                    letter.getKey() == null ? null : withoutNul(letter.getKey()),
                    value == null ? null : value.limit());
        }
    }

    /** Passes the rows as one JSON array. Their fields and the columns have the same names. */
    static void insert(Connection connection, String statement, Collection<?> rows) throws SQLException {
        if (!rows.isEmpty()) {
            Sql.execute(connection, statement, json(rows));
        }
    }

    static String json(Object value) {
        String json = Json.writeSparse(value);
        return json.contains("\\u0000")
                ? ESCAPE.matcher(json).replaceAll(escape -> escape.group(1).length() > 1 ? "\uFFFD" : "$0")
                : json;
    }

    /** PostgreSQL's text cannot hold a NUL. */
    static String withoutNul(String text) {
        return text.replace('\0', '\uFFFD');
    }
}
