package org.jobmeter.store;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jobmeter.schemas.Failure;
import org.jobmeter.schemas.JobEvent;
import org.jobmeter.schemas.JobReport;
import org.jobmeter.schemas.Json;
import org.jobmeter.schemas.RunId;
import org.jspecify.annotations.Nullable;

/** Reads from the views, which show each role only what it may see. */
public final class Queries {
    private final Database database;

    public Queries(Database database) {
        this.database = database;
    }

    /** Passes on live runs and the latest reports of finished ones, by default the last submitted first. */
    public void jobs(JobFilter filter, @Nullable Integer limit, boolean withTimelines, Consumer<JobReport> consumer) {
        try (Connection connection = database.connect()) {
            jobs(connection, filter, limit, withTimelines, consumer);
        } catch (SQLException e) {
            throw database.failure("cannot read", e);
        }
    }

    static void jobs(
            Connection connection,
            JobFilter filter,
            @Nullable Integer limit,
            boolean withTimelines,
            Consumer<JobReport> consumer)
            throws SQLException {
        Sql.query(
                connection,
                "read-jobs",
                row -> consumer.accept(Json.read(row.getString(1), JobReport.class)),
                withTimelines,
                filter.cluster(),
                filter.user(),
                filter.job(),
                filter.project(),
                filter.queue(),
                names(filter.states()),
                filter.since(),
                filter.until(),
                names(filter.findings()),
                filter.byWaste(),
                limit,
                limit);
    }

    private static String @Nullable [] names(List<?> choices) {
        return choices.isEmpty() ? null : choices.stream().map(Object::toString).toArray(String[]::new);
    }

    public UsageQuery usage(Usage.Question question) {
        return new UsageQuery(database, question);
    }

    /** The runs with this job id, array id or run id, the first first. Throws a {@link Failure} if there is none. */
    public List<JobReport> runs(@Nullable String cluster, String job, boolean withTimelines) {
        List<JobReport> runs = new ArrayList<>();
        jobs(JobFilter.of(cluster, job), null, withTimelines, runs::add);
        if (runs.isEmpty()) {
            throw new Failure("no job " + job + " is known: `jobmeter jobs` lists those that you may see");
        }
        Collections.reverse(runs);
        return runs;
    }

    /** The events of a run, with those from before it started, in order. */
    public List<JobEvent> events(JobReport run) {
        List<JobEvent> events = new ArrayList<>();
        String[] ids = {run.getRunId(), RunId.whileWaiting(run.getRunId())};
        read("read-events", row -> events.add(Json.read(row.getString(1), JobEvent.class)), run.getJobId(), ids);
        return events;
    }

    /** Of the GPUs whose model has the given word in its name, or of all. */
    public Optional<Availability> availability(String cluster, @Nullable String model, Instant from, Instant to) {
        List<Availability> found = new ArrayList<>();
        read(
                "read-availability",
                row -> found.add(Json.read(row.getString(1), Availability.class)),
                cluster,
                model,
                from,
                to);
        return found.stream().findFirst();
    }

    public List<Inventory> inventory(@Nullable String cluster) {
        List<Inventory> hosts = new ArrayList<>();
        read("read-inventory", row -> hosts.add(Json.read(row.getString(1), Inventory.class)), cluster);
        return hosts;
    }

    public List<GpuState> gpus(@Nullable String cluster) {
        List<GpuState> gpus = new ArrayList<>();
        read("read-gpus", row -> gpus.add(Json.read(row.getString(1), GpuState.class)), cluster);
        return gpus;
    }

    public Condition condition(@Nullable String cluster) {
        List<Condition> found = new ArrayList<>();
        read("read-condition", row -> found.add(Json.read(row.getString(1), Condition.class)), cluster);
        return found.get(0);
    }

    /** Every revision of a run's report, the first first, without timelines. */
    public List<JobReport> revisions(String runId) {
        List<JobReport> revisions = new ArrayList<>();
        read("read-revisions", row -> revisions.add(Json.read(row.getString(1), JobReport.class)), runId);
        return revisions;
    }

    private void read(String statement, Sql.RowReader reader, @Nullable Object... arguments) {
        try (Connection connection = database.connect()) {
            Sql.query(connection, statement, reader, arguments);
        } catch (SQLException e) {
            throw database.failure("cannot read", e);
        }
    }
}
