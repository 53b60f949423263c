package org.jobmeter.benchmarks;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.clients.admin.Admin;
import org.jobmeter.cli.service.EmbeddedKafka;
import org.jobmeter.cli.service.Site;
import org.jobmeter.node.Services;
import org.jobmeter.node.settings.Settings;
import org.jobmeter.schemas.Failure;
import org.jobmeter.schemas.Kafka;
import org.jobmeter.schemas.KafkaPublisher;
import org.jobmeter.schemas.Topic;
import org.jobmeter.simulator.Fleet;
import org.jobmeter.store.Database;
import org.jobmeter.store.Upkeep;

/** A broker, the accounting and the store as processes of their own, at their default settings, on a new database. */
final class Deployment implements Contender {
    static final Path CHECKOUT = Path.of("").toAbsolutePath();

    private final Services services = new Services();
    private final Path directory = services.temporaryDirectory();
    private final List<Process> processes = new ArrayList<>();
    private final Map<String, ProcessHandle> parts = new LinkedHashMap<>();
    private final String url;
    private final Settings settings;
    private final Kafka kafka;
    private final Admin admin;
    private final ThreadLocal<KafkaPublisher> publishers;

    /** The broker's process. */
    public static void main(String[] arguments) throws InterruptedException {
        EmbeddedKafka.start(Path.of(arguments[0]));
        System.out.println("ready");
        Thread.sleep(Long.MAX_VALUE);
    }

    Deployment() throws IOException, SQLException {
        String server = requireNonNull(System.getenv("TESTBED_JDBC_URL"), "benchmarks/run starts the database");
        try (Connection connection = DriverManager.getConnection(server);
                Statement statement = connection.createStatement()) {
            statement.execute("DROP DATABASE IF EXISTS benchmark WITH (FORCE)");
            statement.execute("CREATE DATABASE benchmark");
        }
        url = server.replaceFirst("(//[^/]*/)[^?]*", "$1benchmark");
        start(
                "broker",
                List.of(
                        "java",
                        "-XX:+UseParallelGC",
                        "-Xmx1g",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Deployment.class.getName(),
                        directory + "/kafka"));
        Properties client = new Properties();
        client.load(new StringReader(Files.readString(directory.resolve("kafka/client.properties"))));
        List<String> lines = new ArrayList<>(List.of("database.url=" + url, "cost.gpu-hour=2", "cost.carbon=300"));
        client.forEach((key, value) -> lines.add("kafka." + key + "=" + value));
        settings = new Settings(Map.of(), Map.of(), Files.write(directory.resolve("jobmeter.properties"), lines));
        kafka = settings.requiredKafka();
        admin = services.own(kafka.admin());
        publishers = ThreadLocal.withInitial(this::publisher);
        startConsumers();
        parts.put(
                "PostgreSQL",
                ProcessHandle.allProcesses()
                        .filter(process ->
                                process.info().commandLine().orElse("").contains("/postgres -D"))
                        .findFirst()
                        .orElseThrow());
    }

    private synchronized KafkaPublisher publisher() {
        return services.own(KafkaPublisher.to(kafka, Topic.NODE_SAMPLES, 16 << 10));
    }

    void startConsumers() throws IOException {
        for (String service : List.of("account", "store")) {
            start(service, command(service));
        }
    }

    void stopConsumers() {
        for (String service : List.of("account", "store")) {
            ProcessHandle process = requireNonNull(parts.get(service));
            process.destroy();
            process.onExit().join();
        }
    }

    List<String> command(String... arguments) {
        return Stream.concat(
                        Stream.of("env", "JOBMETER_HOME=" + directory, CHECKOUT + "/jobmeter"), Stream.of(arguments))
                .toList();
    }

    private void start(String name, List<String> command) throws IOException {
        Process process = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        processes.add(process);
        parts.put(name, process.toHandle());
        requireNonNull(process.inputReader().readLine(), name + " did not start");
    }

    @Override
    public Map<String, ProcessHandle> parts() {
        return parts;
    }

    /** In a request of its own, as a node's or a bridge's is. */
    @Override
    public void send(List<SpecificRecord> records) {
        publishers.get().publish(records);
    }

    Database database() {
        return new Database(url, null, null);
    }

    /** The records that the accounting and the store have yet to read. */
    long lag() {
        new Upkeep(kafka, database(), Duration.ofDays(30), new Site(settings).prices()).measure(admin);
        return Math.round(number("SELECT sum(records_behind) FROM jobmeter.consumers"));
    }

    @Override
    public void drain() throws InterruptedException {
        while (lag() > 0) {
            Thread.sleep(2_000); // Asking costs the servers something too.
        }
    }

    /** Passes on each row. */
    void query(String sql, Consumer<List<String>> rows) {
        try (Connection connection = DriverManager.getConnection(url);
                Statement statement = connection.createStatement()) {
            for (ResultSet result = statement.execute(sql) ? statement.getResultSet() : null;
                    result != null && result.next(); ) {
                List<String> row = new ArrayList<>();
                for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                    row.add(result.getString(column));
                }
                rows.accept(row);
            }
        } catch (SQLException e) {
            throw Failure.of("cannot ask the database", e);
        }
    }

    double number(String sql) {
        List<String> found = new ArrayList<>();
        query(sql, found::addAll);
        return Double.parseDouble(found.get(0));
    }

    /** Throws unless every reading is in the views, and every complete report has the true energy to the millijoule. */
    void check(Fleet fleet, long readings) {
        AtomicLong checked = new AtomicLong();
        query("SELECT run_id, round(gpu_energy_joules * 1000) FROM jobmeter.job_reports WHERE complete", row -> {
            if (!Objects.equals(fleet.trueMillijoules().get(row.get(0)), Math.round(Double.parseDouble(row.get(1))))) {
                throw new Failure(
                        row + " is not the truth, " + fleet.trueMillijoules().get(row.get(0)));
            }
            checked.incrementAndGet();
        });
        long stored = Math.round(number("SELECT sum(cardinality(gpu_offset_ms)) / 8 FROM jobmeter_data.node_samples"));
        double shown = number(
                "SELECT count(power_watts) / 8.0 / (SELECT sum(cardinality(gpu_offset_ms)) / 8 FROM jobmeter_data.node_samples WHERE host = 'node1') FROM jobmeter.gpu_samples WHERE host = 'node1'");
        if (stored != readings || shown != 1) {
            throw new Failure(
                    stored + " of " + readings + " readings are stored, and the views show a share of " + shown);
        }
        System.out.printf(
                "  checked: all %d readings stored; %d reports of %d ended runs are complete, each true to the millijoule%n",
                stored, checked.get(), fleet.trueMillijoules().size());
    }

    @Override
    public double storedBytes() {
        return number("SELECT hypertable_size('jobmeter_data.node_samples')");
    }

    @Override
    public void close() {
        processes.forEach(process -> process.destroyForcibly().onExit().join());
        services.close();
    }
}
