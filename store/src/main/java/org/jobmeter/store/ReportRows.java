package org.jobmeter.store;

import static java.util.Objects.requireNonNullElse;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.jobmeter.schemas.JobReport;

/** Writes reports by COPY, each field to the column of its name. Nested fields become jsonb. */
final class ReportRows {
    private static final List<Schema.Field> FIELDS = JobReport.getClassSchema().getFields();
    private static final List<String> COLUMNS = Stream.concat(
                    FIELDS.stream().map(field -> '"' + field.name() + '"'), Stream.of("replayed"))
            .toList();

    private record Revision(String runId, boolean imported, int number) {}

    private record Model(String cluster, String model) {}

    private ReportRows() {}

    /** COPY cannot skip a row that is there already, so those are looked up first, under a lock. */
    static void addRevisions(Connection connection, List<JobReport> reports, boolean replayed) throws SQLException {
        if (reports.isEmpty()) {
            return;
        }
        Sql.execute(connection, "lock-reports");
        Set<Revision> stored = new HashSet<>();
        Object runIds = reports.stream().map(JobReport::getRunId).toArray(String[]::new);
        Sql.query(
                connection,
                "read-stored-revisions",
                row -> stored.add(new Revision(row.getString(1), row.getBoolean(2), row.getInt(3))),
                runIds);
        Set<String> reported = stored.stream().map(Revision::runId).collect(Collectors.toCollection(HashSet::new));
        List<JobReport> fresh = new ArrayList<>();
        Set<String> revised = new HashSet<>();
        for (JobReport report : reports) {
            if (stored.add(new Revision(report.getRunId(), report.getImported(), report.getRevision()))) {
                fresh.add(report);
                if (!reported.add(report.getRunId())) {
                    revised.add(report.getRunId());
                }
            }
        }
        copy(connection, "jobmeter_data.report_revisions", fresh, replayed);
        Charge.copy(connection, fresh, replayed);
        Set<Model> models = new HashSet<>();
        for (JobReport report : fresh) {
            models.add(new Model(report.getCluster(), ""));
            report.getGpus()
                    .forEach(gpu -> models.add(new Model(report.getCluster(), requireNonNullElse(gpu.getModel(), ""))));
        }
        Batch.insert(connection, "write-models", models);
        Batch.insert(connection, "supersede-reports", revised);
    }

    static void copy(Connection connection, String table, List<JobReport> reports, boolean replayed)
            throws SQLException {
        if (reports.isEmpty()) {
            return;
        }
        BinaryCopy copy = new BinaryCopy();
        for (JobReport report : reports) {
            copy.row(COLUMNS.size());
            for (Schema.Field field : FIELDS) {
                if (field.name().equals("hosts")) {
                    copy.array(BinaryCopy.Type.TEXT, report.getHosts(), host -> host, false);
                } else {
                    copy.value(report.get(field.pos()));
                }
            }
            copy.value(replayed);
        }
        copy.send(connection, table, COLUMNS);
    }
}
