package org.jobmeter.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jobmeter.node.Services;
import org.jobmeter.simulator.Span;
import org.jobmeter.store.TestDatabase;
import org.jobmeter.store.embedded.EmbeddedPostgres;

/** A whole site in processes of their own, each of which a test can end and start again. */
final class Installation implements AutoCloseable {
    static final List<String> PARTS = List.of("collector", "bridge", "mail", "store", "account");

    final Brokers brokers;
    final Relay toDatabase;
    final Relay toMail;
    final Inbox inbox;
    final Path disk;
    final List<Launcher.Started> everStarted = new ArrayList<>();

    private final Launcher jobmeter;
    private final Path directory;
    private final List<Object> clusterArguments;
    private final Map<String, Launcher.Started> running = new HashMap<>();
    private final Services services = new Services();
    private EmbeddedPostgres postgres;

    Installation(Launcher jobmeter, Path directory, Span span, long seed) throws Exception {
        this.jobmeter = jobmeter;
        this.directory = directory;
        disk = Files.createDirectories(directory.resolve("disk"));
        Launcher.shell(directory, "mount", "-t", "tmpfs", "-o", "size=256m", "spool", disk);
        services.own(() -> Launcher.shell(directory, "umount", disk));
        brokers = services.own(new Brokers(directory.resolve("kafka"), 3));
        clusterArguments = List.of(directory, brokers.address(), span.fromMs(), span.toMs(), seed);
        Keys keys = Keys.make(directory);
        inbox = services.own(new Inbox(keys));
        inbox.start();
        toMail = services.own(new Relay(inbox.port));
        toDatabase = services.own(new Relay(0));
        startDatabase();
        services.own(() -> postgres.close());
        postgres.database().migrate();
        database().execute("INSERT INTO jobmeter_data.mail_state VALUES (true, now() - interval '3 days', now())");
        Path settings = Files.write(
                directory.resolve("jobmeter.properties"),
                List.of(
                        "kafka.bootstrap.servers=" + brokers.address(),
                        "kafka.replication.factor=3",
                        // So that the test does not wait most of a minute for each instance that is gone.
                        "kafka.session.timeout.ms=10000",
                        "kafka.transaction.timeout.ms=20000",
                        "topics.partitions=3",
                        "database.url=" + url(toDatabase.port()),
                        "mail.server=localhost:" + toMail.port(),
                        "mail.user=jobmeter",
                        "mail.password=" + Inbox.PASSWORD,
                        "mail.domain=example.org",
                        "mail.policy=all",
                        "mail.hourly-cap=100000"));
        jobmeter.with("JOBMETER_CONFIG", settings).with("JAVA_OPTS", "-XX:TieredStopAtLevel=1 " + keys.javaOptions());
    }

    private String url(int port) throws IOException {
        return "jdbc:postgresql://127.0.0.1:" + port + "/postgres?user=jobmeter&password="
                + Files.readString(directory.resolve("postgresql/password"));
    }

    TestDatabase database() throws IOException {
        return new TestDatabase(url(postgres.port()));
    }

    void startDatabase() throws InterruptedException {
        postgres = EmbeddedPostgres.start(directory.resolve("postgresql"));
        toDatabase.leadTo(postgres.port());
    }

    void killDatabase() throws IOException {
        long pid = Long.parseLong(Files.readAllLines(directory.resolve("postgresql/data/postmaster.pid"))
                .get(0));
        ProcessHandle server = ProcessHandle.of(pid).orElseThrow();
        List<ProcessHandle> all =
                Stream.concat(Stream.of(server), server.descendants()).toList();
        all.forEach(ProcessHandle::destroyForcibly);
        all.forEach(process -> process.onExit().join());
        postgres.close();
    }

    /** A part's name may end in a number, for a further instance with a home of its own. */
    Launcher.Started start(String part) throws IOException {
        Launcher.Started started = part.equals("collector") || part.equals("bridge")
                ? jobmeter.beside(Launcher.java(
                        SimulatedSide.class.getName(),
                        Stream.concat(Stream.of(part), clusterArguments.stream())
                                .toArray()))
                : jobmeter.start(part.replaceAll("\\d", ""), "--set", "home=" + home(part));
        running.put(part, started);
        everStarted.add(started);
        return started;
    }

    Path home(String part) {
        return directory.resolve(part + "-home");
    }

    boolean has(String part) {
        return running.containsKey(part);
    }

    Launcher.Started process(String part) {
        return running.get(part);
    }

    void end(String part, String signal) throws IOException, InterruptedException {
        running.remove(part).signal(signal).exitCode();
    }

    /** Fails if one has ended by itself. */
    void awaitReady() throws IOException {
        for (Launcher.Started part : running.values()) {
            assertThat(part.prints("ready").process().isAlive()).as(part.err()).isTrue();
        }
    }

    @Override
    public void close() {
        running.values()
                .forEach(part -> part.process().destroyForcibly().onExit().join());
        services.close();
    }
}
