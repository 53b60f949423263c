package org.jobmeter.store;

import static java.util.Objects.requireNonNullElse;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;
import org.jobmeter.schemas.Failure;
import org.jobmeter.schemas.Unavailable;
import org.jspecify.annotations.Nullable;
import org.postgresql.Driver;
import org.postgresql.ds.PGSimpleDataSource;

/** Where the database is, and who connects to it. */
public final class Database {
    /** Wrong credentials, no such database, no privilege, no such table: waiting mends none of these. */
    private static final List<String> LASTING_STATES = List.of("28", "3D", "3F", "42");

    private final PGSimpleDataSource source = new PGSimpleDataSource();

    public Database(String url, @Nullable String user, @Nullable String password) {
        if (Driver.parseURL(url, null) == null) { // The URL may hold a password, so it is not shown.
            throw new Failure("the database URL is not of the form jdbc:postgresql://HOST:PORT/DATABASE");
        }
        source.setApplicationName("jobmeter");
        source.setTcpKeepAlive(true);
        // Each query is planned for its own arguments, most of which are null. Compiling one never pays.
        source.setPrepareThreshold(0);
        source.setUrl(url);
        if (user != null) {
            source.setUser(user);
        }
        if (password != null) {
            source.setPassword(password);
        }
    }

    /** A connection in a transaction. */
    public Connection connect() throws SQLException {
        Connection connection = source.getConnection();
        try (Statement statement = connection.createStatement()) {
            statement.execute("SET jit = off");
        }
        connection.setAutoCommit(false);
        return connection;
    }

    /** For a service that holds a lock. Either side gives it up within minutes if the other vanishes without a word. */
    Connection connectForGood() throws SQLException {
        Connection connection = connect();
        connection.setNetworkTimeout(Runnable::run, (int) Duration.ofMinutes(10).toMillis());
        Sql.execute(connection, "keep-alive");
        connection.commit();
        return connection;
    }

    /** Brings the tables and views up to date. */
    public void migrate() {
        try {
            Flyway.configure()
                    .dataSource(source)
                    .schemas("jobmeter_data")
                    .locations("classpath:org/jobmeter/store/migration")
                    .placeholderReplacement(false)
                    .ignoreMigrationPatterns(new String[0]) // So that a database of a later release is refused.
                    .load()
                    .migrate();
        } catch (FlywayException e) {
            throw e.getCause() instanceof SQLException cause
                    ? failure("cannot migrate", cause)
                    : Failure.of("cannot migrate " + this, e);
        }
    }

    Failure failure(String action, SQLException cause) {
        String state = requireNonNullElse(cause.getSQLState(), "");
        if (state.equals("42P01") || state.equals("3F000")) {
            return new Failure(this + " has no jobmeter tables yet: `jobmeter store` creates them", cause);
        }
        return LASTING_STATES.stream().anyMatch(state::startsWith)
                ? Failure.of(action + " " + this, cause)
                : new Unavailable(action + " " + this, cause);
    }

    @Override
    public String toString() {
        int[] ports = requireNonNullElse(source.getPortNumbers(), new int[0]);
        return "the database " + source.getDatabaseName() + " at " + source.getServerNames()[0]
                + (ports.length == 0 ? "" : ":" + ports[0]);
    }
}
