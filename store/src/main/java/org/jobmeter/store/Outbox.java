package org.jobmeter.store;

import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import org.jobmeter.schemas.Failure;
import org.jobmeter.schemas.JobReport;
import org.jobmeter.schemas.Unavailable;
import org.jspecify.annotations.Nullable;

/**
 * What is still to be mailed, in the database. A due thing is marked done in the transaction that posts its letter, so
 * neither a revision nor a restart brings a second one.
 */
public final class Outbox implements AutoCloseable {
    /** What a letter can be about. */
    public enum Kind {
        RUN,
        ARRAY,
        IDLE
    }

    /**
     * Something to write about.
     *
     * @param job a run id, or an array's id
     * @param recentLetters how many its owner has had in the last hour
     */
    public record Due(
            Kind kind,
            String key,
            String cluster,
            String job,
            String user,
            @Nullable Instant submittedAt,
            int recentLetters,
            boolean optedOut) {}

    /** A whole message, as it goes to the server. */
    public record Letter(String messageId, String user, String recipients, String subject, ByteBuffer content) {}

    private final Database database;
    private final Connection connection;

    /** Runs that ended before mail was first switched on get none. The time counts only if that is now. */
    public Outbox(Database database, Instant since) {
        this.database = database;
        try {
            connection = database.connectForGood();
        } catch (SQLException e) {
            throw database.failure("cannot reach", e);
        }
        try {
            execute("mail-start", since, since);
        } catch (Failure failure) {
            close();
            throw failure;
        }
    }

    /** Keeps a second sender out for as long as this is open. */
    public void claim() {
        query("mail-lock", row -> {
            if (!row.getBoolean(1)) {
                throw new Unavailable("another `jobmeter mail` is sending from " + database);
            }
        });
    }

    /** By owner, leaving out those who have had their letters for the hour. */
    public List<Due> due(boolean idleWarnings, int hourlyCap, Duration arrayRest) {
        execute("mail-note-due", idleWarnings);
        List<Due> due = new ArrayList<>();
        query(
                "mail-read-due",
                row -> {
                    OffsetDateTime submitted = row.getObject(6, OffsetDateTime.class);
                    due.add(new Due(
                            Kind.valueOf(row.getString(1)),
                            row.getString(2),
                            row.getString(3),
                            row.getString(4),
                            row.getString(5),
                            submitted == null ? null : submitted.toInstant(),
                            row.getInt(7),
                            row.getBoolean(8)));
                },
                hourlyCap,
                arrayRest.toSeconds());
        return due;
    }

    /** The runs that it is about, as they stand now. */
    public List<JobReport> reports(Due due) {
        List<JobReport> reports = new ArrayList<>();
        try {
            Queries.jobs(
                    connection, JobFilter.of(due.cluster(), due.job()), null, due.kind() == Kind.RUN, reports::add);
        } catch (SQLException e) {
            throw database.failure("cannot read", e);
        }
        Instant first = due.submittedAt();
        // An earlier array may have had the same id.
        reports.removeIf(report -> !due.user().equals(report.getUser())
                || (first != null
                        && report.getSubmittedAt() != null
                        && report.getSubmittedAt().isBefore(first)));
        return reports;
    }

    public void markDone(Due due) {
        execute("mail-mark-done", due.kind().name(), due.key());
    }

    public void post(Letter letter) {
        execute(
                "mail-post",
                letter.messageId(),
                letter.user(),
                letter.recipients(),
                Batch.withoutNul(letter.subject()),
                letter.content().array());
    }

    /** Those whose turn it is, or all. */
    public List<Letter> unsent(boolean all) {
        List<Letter> letters = new ArrayList<>();
        query(
                "mail-read-unsent",
                row -> letters.add(new Letter(
                        row.getString(1),
                        row.getString(2),
                        row.getString(3),
                        row.getString(4),
                        ByteBuffer.wrap(row.getBytes(5)))),
                all,
                all ? null : 100);
        return letters;
    }

    /** With no error it has been sent. Commits. */
    public void noteTry(Letter letter, @Nullable String error, boolean again) {
        execute("mail-note-try", error, again, letter.messageId());
        commit();
    }

    /** What is not committed is undone at the close. */
    public void commit() {
        try {
            connection.commit();
        } catch (SQLException e) {
            throw database.failure("cannot write to", e);
        }
    }

    /** A role that may not write the tables chooses for itself, whatever user it names. Returns who was meant. */
    public static String choose(Database database, String user, boolean wanted) {
        List<String> meant = new ArrayList<>();
        try (Connection connection = database.connect()) {
            Sql.query(connection, "mail-choose", row -> meant.add(row.getString(1)), wanted, user);
            connection.commit();
        } catch (SQLException e) {
            throw database.failure("cannot write to", e);
        }
        return meant.get(0);
    }

    private void execute(String statement, @Nullable Object... arguments) {
        try {
            Sql.execute(connection, statement, arguments);
        } catch (SQLException e) {
            throw database.failure("cannot write to", e);
        }
    }

    private void query(String statement, Sql.RowReader reader, @Nullable Object... arguments) {
        try {
            Sql.query(connection, statement, reader, arguments);
        } catch (SQLException e) {
            throw database.failure("cannot read", e);
        }
    }

    @Override
    public void close() {
        try {
            connection.close();
        } catch (SQLException e) {
            throw database.failure("cannot leave", e);
        }
    }
}
