package org.jobmeter.store;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.UUID;
import org.jobmeter.schemas.Prerequisites;
import org.jobmeter.store.embedded.EmbeddedPostgres;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.postgresql.PostgreSQLContainer;
import org.testcontainers.utility.DockerImageName;

/**
 * An empty database of its own on a real server: the one that TESTBED_JDBC_URL names, else TimescaleDB from
 * Testcontainers where Docker runs, else the embedded PostgreSQL.
 */
public record TestDatabase(String url) {
    private static final String IMAGE = "timescale/timescaledb:2.19.3-pg17";
    private static String serverUrl;

    public static TestDatabase create() throws Exception {
        String name = "test_" + UUID.randomUUID().toString().replace("-", "");
        new TestDatabase(serverUrl()).execute("CREATE DATABASE " + name);
        return new TestDatabase(serverUrl().replaceFirst("(//[^/]*/)[^?]*", "$1" + name));
    }

    /** Set up as a site would, and migrated by the writer. */
    public static TestDatabase withRoles() throws Exception {
        TestDatabase database = create();
        database.execute(Files.readString(Prerequisites.CHECKOUT.resolve("deploy/roles.sql")));
        database.asWriter().migrate();
        return database;
    }

    public Database asWriter() {
        return new Database(url + "&options=-c%20role=jobmeter", null, null);
    }

    private static synchronized String serverUrl() throws Exception {
        if (serverUrl == null) {
            serverUrl = System.getenv("TESTBED_JDBC_URL");
        }
        if (serverUrl == null && DockerClientFactory.instance().isDockerAvailable()) {
            PostgreSQLContainer server =
                    new PostgreSQLContainer(DockerImageName.parse(IMAGE).asCompatibleSubstituteFor("postgres"));
            server.withUrlParam("user", server.getUsername())
                    .withUrlParam("password", server.getPassword())
                    .start();
            serverUrl = server.getJdbcUrl();
        }
        if (serverUrl == null) {
            Path directory = Files.createTempDirectory(Path.of("target").toAbsolutePath(), "postgresql-");
            int port = EmbeddedPostgres.start(directory).port(); // It ends with this process.
            serverUrl = "jdbc:postgresql://127.0.0.1:" + port + "/postgres?user=jobmeter&password="
                    + Files.readString(directory.resolve("password"));
        }
        return serverUrl;
    }

    public Database database() {
        return new Database(url, null, null);
    }

    public void execute(String sql) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url);
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    /** The rows of the last of the statements, each with its values joined by bars. */
    public List<String> rows(String... statements) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url);
                Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
            List<String> rows = new ArrayList<>();
            ResultSet result = statement.getResultSet();
            while (result.next()) {
                StringJoiner row = new StringJoiner("|");
                for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                    row.add(result.getString(column));
                }
                rows.add(row.toString());
            }
            return rows;
        }
    }
}
