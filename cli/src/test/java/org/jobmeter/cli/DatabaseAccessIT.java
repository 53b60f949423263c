package org.jobmeter.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jobmeter.schemas.Failure;
import org.jobmeter.schemas.Prerequisites;
import org.jobmeter.schemas.PrivateFiles;
import org.jobmeter.simulator.Cluster;
import org.jobmeter.simulator.Host;
import org.jobmeter.simulator.Load;
import org.jobmeter.simulator.Run;
import org.jobmeter.simulator.Span;
import org.jobmeter.store.Database;
import org.jobmeter.store.Queries;
import org.jobmeter.store.TestDatabase;
import org.jobmeter.store.embedded.EmbeddedPostgres;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A site's database that takes only TLS, with the roles that the docs give it. */
class DatabaseAccessIT extends ProgramTestBase {
    private static final String ME = System.getProperty("user.name");

    private EmbeddedPostgres server;
    private Path certificate;

    @BeforeEach
    void startServer() throws Exception {
        Path home = directory.resolve("postgresql");
        EmbeddedPostgres.start(home).close();
        Keys keys = Keys.make(directory);
        certificate = keys.writePem(home.resolve("data"));
        Files.writeString(home.resolve("data/postgresql.auto.conf"), "ssl=on\n");
        Files.writeString(home.resolve("data/pg_hba.conf"), "hostssl all all 127.0.0.1/32 scram-sha-256\n");
        server = EmbeddedPostgres.start(home);
        String password = Files.readString(home.resolve("password"));
        TestDatabase database = new TestDatabase(url("localhost") + "&user=jobmeter&password=" + password);
        database.execute(Files.readString(Prerequisites.CHECKOUT.resolve("deploy/roles.sql")));
        database.execute("CREATE ROLE \"" + ME + "\" LOGIN PASSWORD 'mine' IN ROLE jobmeter_viewer");
        Span span = Simulated.lastHours(1);
        Cluster cluster = new Cluster("c", span, 1);
        Host host = cluster.host("n1", 2);
        for (int gpu = 0; gpu < 2; gpu++) {
            cluster.run("1" + gpu, new Span(span.fromMs() + 60_000, span.toMs() - 60_000))
                    .owned(gpu == 0 ? ME : "other-user", gpu == 0 ? "mine" : "other-project", "train")
                    .on(host, Run.Seat.exclusive(gpu, Load.steady(0)));
        }
        Simulated.store(cluster, database.database());
        // With no user and no password in the settings, as on a login node.
        jobmeter.with("PGPASSFILE", PrivateFiles.write(directory.resolve("pgpass"), "*:*:*:" + ME + ":mine\n"))
                .with("JOBMETER_DATABASE_URL", url("localhost"));
    }

    @AfterEach
    @Override
    void stopProgram() {
        server.close();
        super.stopProgram();
    }

    private String url(String host) {
        return "jdbc:postgresql://" + host + ":" + server.port() + "/postgres?sslmode=verify-full&sslrootcert="
                + certificate;
    }

    @Test
    void aViewerSeesOnlyTheirOwnJobsThroughEveryCommandAndOnlyOverTls() throws Exception {
        for (String command : List.of(
                "jobs",
                "jobs -G --sort waste",
                "report 10 --explain",
                "why 10",
                "usage --by user --from 2h",
                "usage --by project --from 2h --format html")) {
            assertThat(jobmeter.start(command.split(" ", -1)).succeeds().out())
                    .as(command)
                    .containsAnyOf(ME, "mine", "Job 10")
                    .doesNotContain("other-");
        }
        for (String command : List.of(
                "jobs -u other-user",
                "report 11",
                "why 11",
                "gpus",
                "doctor",
                "mail --dry-run --set mail.domain=example.org --set mail.policy=all")) {
            Launcher.Started started = jobmeter.start(command.split(" ", -1));
            started.exitCode();
            assertThat(started.out() + started.err()).as(command).doesNotContain("other-", "\tat ");
        }
        assertThat(jobmeter.start("usage", "--by", "host", "--from", "2h", "--format", "json")
                        .succeeds()
                        .out())
                .contains("\"gpu_hours\":0.96");

        Map.of(
                        url("127.0.0.1"),
                        "could not be verified",
                        url("localhost").replace("verify-full", "disable"),
                        "no encryption")
                .forEach((url, cause) -> assertThatThrownBy(() -> new Queries(new Database(url, ME, "mine")).gpus(null))
                        .isInstanceOf(Failure.class)
                        .hasMessageContaining(cause));
    }
}
