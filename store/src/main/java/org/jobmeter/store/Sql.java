package org.jobmeter.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The statements in this module's .sql files. */
final class Sql {
    private static final Map<String, String> LOADED = new ConcurrentHashMap<>();

    private Sql() {}

    static PreparedStatement prepare(Connection connection, String name, @Nullable Object... arguments)
            throws SQLException {
        PreparedStatement statement = connection.prepareStatement(LOADED.computeIfAbsent(name, Sql::load));
        for (int i = 0; i < arguments.length; i++) {
            Object argument = arguments[i];
            statement.setObject(i + 1, argument instanceof Instant time ? time.atOffset(ZoneOffset.UTC) : argument);
        }
        return statement;
    }

    static void execute(Connection connection, String name, @Nullable Object... arguments) throws SQLException {
        try (PreparedStatement statement = prepare(connection, name, arguments)) {
            statement.execute();
        }
    }

    /** Takes one row of a result. */
    interface RowReader {
        void read(ResultSet row) throws SQLException;
    }

    /** Reads a result of any length, a part at a time. */
    static void query(Connection connection, String name, RowReader reader, @Nullable Object... arguments)
            throws SQLException {
        read(connection, name, 500, reader, arguments);
    }

    /** Reads a short result at once, which lets the server work on it in parallel. */
    static void queryWhole(Connection connection, String name, RowReader reader, @Nullable Object... arguments)
            throws SQLException {
        read(connection, name, 0, reader, arguments);
    }

    private static void read(
            Connection connection, String name, int rowsAtOnce, RowReader reader, @Nullable Object... arguments)
            throws SQLException {
        try (PreparedStatement statement = prepare(connection, name, arguments)) {
            statement.setFetchSize(rowsAtOnce);
            try (ResultSet rows = statement.executeQuery()) {
                while (rows.next()) {
                    reader.read(rows);
                }
            }
        }
    }

    private static String load(String name) {
        try (InputStream in = requireNonNull(Sql.class.getResourceAsStream(name + ".sql"), name)) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
