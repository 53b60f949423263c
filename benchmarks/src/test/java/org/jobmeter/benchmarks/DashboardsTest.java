package org.jobmeter.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jobmeter.cli.service.EmbeddedKafka;
import org.jobmeter.cli.service.Site;
import org.jobmeter.node.Services;
import org.jobmeter.node.settings.Settings;
import org.jobmeter.schemas.Kafka;
import org.jobmeter.schemas.KafkaPublisher;
import org.jobmeter.schemas.Prerequisites;
import org.jobmeter.schemas.Topic;
import org.jobmeter.simulator.Cluster;
import org.jobmeter.simulator.Delivery;
import org.jobmeter.simulator.Habit;
import org.jobmeter.simulator.Host;
import org.jobmeter.simulator.Load;
import org.jobmeter.simulator.Run;
import org.jobmeter.simulator.Span;
import org.jobmeter.store.Prices;
import org.jobmeter.store.Store;
import org.jobmeter.store.TestDatabase;
import org.jobmeter.store.Upkeep;
import org.jobmeter.streams.Accounting;
import org.jobmeter.streams.Pace;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every statement of the dashboards and alert rules, as the read-only role, on a simulated cluster with some of every trouble. */
@org.junit.jupiter.api.Tag("database")
class DashboardsTest {
    private static final Set<Integer> NUMBERS =
            Set.of(Types.DOUBLE, Types.REAL, Types.NUMERIC, Types.BIGINT, Types.INTEGER);
    private static final String READER = "SET ROLE jobmeter_reader; SET default_transaction_read_only = on";

    private static TestDatabase database;
    private static TestDatabase empty;
    private static final Map<String, String> RUNS = new HashMap<>();

    /** The kind of each column as a letter, n for a number, t for a time and s for a text; and the rows. */
    private record Result(List<String> names, String kinds, List<List<Object>> rows) {
        List<Object> column(String name) {
            return rows.stream().map(row -> row.get(names.indexOf(name))).toList();
        }
    }

    @BeforeAll
    static void simulate() throws Exception {
        long nowMs = System.currentTimeMillis();
        Span span = new Span(nowMs - 5 * 3_600_000, nowMs - 20_000);
        Cluster cluster = Habit.cluster("c", span, 5, 1, 1);
        Span lately = new Span(nowMs - 1_800_000, nowMs + 7_200_000);
        Host host =
                cluster.host("node8", 3).inRack("rack2").overheating(1, lately).memoryFault(1, nowMs - 600_000);
        RUNS.put(
                "live",
                cluster.runId(cluster.run("1", lately)
                        .on(host, Run.Seat.exclusive(0, Load.steady(0)), Run.Seat.exclusive(1, Load.steady(1)))));
        RUNS.put(
                "finished",
                cluster.runId(cluster.run("2", new Span(nowMs - 7_200_000, nowMs - 3_600_000))
                        .on(host, Run.Seat.exclusive(2, Load.steady(0.1)))));
        cluster.run("3", new Span(nowMs + 3_600_000, nowMs + 7_200_000))
                .submitted(nowMs - 900_000, 1)
                .on(host);
        database = TestDatabase.withRoles();
        empty = TestDatabase.withRoles();
        try (Services services = new Services()) {
            Kafka kafka = services.own(EmbeddedKafka.start(services.temporaryDirectory()))
                    .kafka();
            Path state = services.temporaryDirectory();
            kafka.prepareTopics(1);
            services.start(
                    "account",
                    () -> Accounting.run(
                            kafka,
                            new Site(new Settings(Map.of(), Map.of("HOME", state.toString()), null)).rules(false),
                            state,
                            "test",
                            Pace.GATHERING,
                            () -> {}));
            services.start("store", () -> new Store(kafka, database.asWriter()).run(() -> {}));
            KafkaPublisher publisher = services.own(KafkaPublisher.to(kafka, Topic.JOB_EVENTS));
            publisher.publish(new Delivery(cluster, Duration.ofSeconds(5))
                    .prompt().stream()
                            .filter(record -> Delivery.timeMs(record) <= nowMs)
                            .toList());
            publisher.send(List.of(new ProducerRecord<>(Topic.NODE_SAMPLES.topicName(), "c/n1", new byte[1])));
            await().atMost(Duration.ofMinutes(2)).until(() -> database.rows(
                            "SELECT (SELECT count(*) FROM jobmeter.job_reports) || '/' || count(*) FROM jobmeter.dead_letters")
                    .equals(List.of(cluster.runs().size() - 2 + "/1")));
            await().atMost(Duration.ofMinutes(2)).until(() -> !database.rows(
                            "SELECT FROM jobmeter.live_jobs WHERE run_seconds > 1400 AND findings <> '[]'")
                    .isEmpty());
            new Upkeep(
                            kafka,
                            database.asWriter(),
                            Duration.ofDays(30),
                            new Prices(
                                    "",
                                    Prices.parse("H100=2", true, ZoneOffset.UTC),
                                    List.of(),
                                    Prices.parse("300", false, ZoneOffset.UTC),
                                    List.of()))
                    .measure(services.own(kafka.admin()));
        }
        database.execute("""
                UPDATE jobmeter_data.collectors SET heard_at = now() + CASE host WHEN 'node2' THEN interval '-1 hour' ELSE '1 hour' END;
                UPDATE jobmeter_data.consumers SET moved_at = now() + interval '1 hour';
                INSERT INTO jobmeter_data.bridges VALUES ('stalled', now() - interval '1 hour', now())""");
    }

    private static Result run(TestDatabase on, GrafanaQuery query, Map<String, List<String>> variables)
            throws SQLException {
        try (Connection connection = DriverManager.getConnection(on.url());
                Statement statement = connection.createStatement()) {
            statement.execute(READER);
            ResultSet rows = statement.executeQuery(query.expand(variables, Instant.now()));
            ResultSetMetaData columns = rows.getMetaData();
            Result result = new Result(new ArrayList<>(), kinds(columns), new ArrayList<>());
            for (int column = 1; column <= columns.getColumnCount(); column++) {
                result.names().add(columns.getColumnLabel(column));
            }
            while (rows.next()) {
                List<Object> row = new ArrayList<>();
                for (int column = 1; column <= columns.getColumnCount(); column++) {
                    row.add(rows.getObject(column));
                }
                result.rows().add(row);
            }
            return result;
        }
    }

    private static String kinds(ResultSetMetaData columns) throws SQLException {
        StringBuilder kinds = new StringBuilder();
        for (int column = 1; column <= columns.getColumnCount(); column++) {
            int type = columns.getColumnType(column);
            kinds.append(
                    NUMBERS.contains(type) ? 'n' : type == Types.TIMESTAMP ? 't' : type == Types.VARCHAR ? 's' : '?');
        }
        return kinds.toString();
    }

    private static Map<String, List<String>> chosen(String run) {
        return Map.of(
                "cluster",
                List.of("c", "stalled"),
                "rack",
                List.of("rack1", "rack2"),
                "host",
                List.of("node8"),
                "run",
                List.of(RUNS.get(run)));
    }

    private static Result named(String name) throws Exception {
        return run(
                database,
                GrafanaQuery.all().stream()
                        .filter(query -> query.name().equals(name))
                        .findFirst()
                        .orElseThrow(),
                chosen("live"));
    }

    @ParameterizedTest
    @MethodSource("org.jobmeter.benchmarks.GrafanaQuery#all")
    void itGivesWhatItsPanelNeeds(GrafanaQuery query) throws SQLException {
        for (String run : query.sql().contains("${run") ? RUNS.keySet() : Set.of("live")) {
            Result result = run(database, query, chosen(run));

            assertThat(result.rows()).as(run).isNotEmpty();
            assertThat(result.names()).doesNotHaveDuplicates();
            assertThat(result.kinds())
                    .matches(Map.of(
                                    "timeseries",
                                    "n(sn|n+)",
                                    "stat",
                                    "n+",
                                    "barchart",
                                    "sn+",
                                    "table",
                                    "[snt]+",
                                    "variable",
                                    "ss?",
                                    "annotation",
                                    "tss",
                                    "alert",
                                    "s+n")
                            .get(query.kind()));
            switch (query.kind()) {
                case "timeseries" -> assertIsSeries(result);
                case "stat" ->
                    assertThat(result.rows()).singleElement().satisfies(row -> assertThat(row)
                            .doesNotContainNull());
                case "annotation" -> assertThat(result.names()).containsExactly("time", "text", "tags");
                case "alert" ->
                    assertThat(result.rows().stream().map(row -> row.subList(0, row.size() - 1)))
                            .doesNotHaveDuplicates();
                default -> {}
            }
            assertColumnsFit(query.owner(), result);
        }
    }

    private static void assertIsSeries(Result result) {
        assertThat(result.names().get(0)).isEqualTo("time");
        assertThat(result.column("time").stream()
                        .map(time -> ((Number) time).doubleValue())
                        .toList())
                .isNotEmpty()
                .isSorted()
                .allMatch(seconds -> seconds > 1e9 && seconds < 1e10);
        assertThat(result.rows().stream()
                        .map(row -> row.subList(0, result.kinds().contains("s") ? 2 : 1)))
                .doesNotHaveDuplicates();
        assertThat(result.kinds().indexOf('s')).isEqualTo(result.names().indexOf("metric"));
        assertThat(result.column(result.names().get(result.names().size() - 1))).anyMatch(Objects::nonNull);
    }

    /** Every column that is styled or linked from is there, every number has a unit, and every link has a dashboard. */
    private static void assertColumnsFit(JsonNode panel, Result result) {
        Set<String> withUnit = new HashSet<>();
        for (JsonNode override : panel.at("/fieldConfig/overrides")) {
            assertThat(result.names()).contains(override.at("/matcher/options").asText());
            if (override.findValuesAsText("id").contains("unit")) {
                withUnit.add(override.at("/matcher/options").asText());
            }
            for (String url : override.findValuesAsText("url")) {
                assertThat(Prerequisites.CHECKOUT.resolve(
                                url.replaceFirst("/d/jobmeter-(\\w+).*", "grafana/dashboards/$1.json")))
                        .exists();
                assertThat(result.names())
                        .containsAll(Pattern.compile("fields\\.(\\w+)")
                                .matcher(url)
                                .results()
                                .map(field -> field.group(1))
                                .toList());
            }
        }
        if (panel.has("fieldConfig") && panel.at("/fieldConfig/defaults/unit").isMissingNode()) {
            assertThat(withUnit)
                    .containsAll(IntStream.range(0, result.names().size())
                            .filter(column -> result.kinds().charAt(column) == 'n')
                            .mapToObj(result.names()::get)
                            .toList());
        }
    }

    @ParameterizedTest
    @MethodSource("org.jobmeter.benchmarks.GrafanaQuery#all")
    void aHostileVariableMatchesNothingAndAnEmptyDatabaseIsNoError(GrafanaQuery query) throws SQLException {
        List<String> hostile = List.of("x\\') OR true; SELECT 1/0 -- \"");
        assertThat(query.sql().replaceAll("\\$\\{\\w+:sqlstring}|\\$__\\w+|\\$'", ""))
                .as("a variable that is not quoted")
                .doesNotContain("$");

        Result attacked = run(
                database,
                query,
                Stream.of("cluster", "rack", "host", "run", "job", "user", "project")
                        .collect(Collectors.toMap(name -> name, name -> hostile)));
        Result fresh = run(empty, query, Map.of("cluster", List.of(), "rack", List.of()));

        assertThat(fresh.rows()).hasSizeLessThanOrEqualTo(query.kind().equals("stat") ? 1 : 0);
        if (query.sql().contains(":sqlstring")) {
            assertThat(attacked.rows()).hasSizeLessThanOrEqualTo(fresh.rows().size());
        }
    }

    @Test
    void theFiguresAreThoseOfTheClusterAndEachAlertNamesItsCause() throws Exception {
        assertThat(named("Cluster: Now").rows().get(0).subList(0, 4)).containsExactly(7L, 2L, 1L, 1L);
        assertThat(((Number) named("Cluster: Energy ledger")
                                .column("Difference")
                                .get(0))
                        .doubleValue())
                .isZero();
        Result total = named("Users and projects: In this range");
        double hours = Double.parseDouble(
                database.rows("SELECT sum(gpu_hours) FROM jobmeter.job_reports").get(0));
        assertThat((Double) total.column("GPU-hours").get(0)).isCloseTo(hours, within(1e-9));
        assertThat((Double) total.column("Cost").get(0)).isCloseTo(2 * hours, within(1e-9));
        assertThat(named("Racks and hosts: Rack $rack").rows())
                .anySatisfy(row -> assertThat(row).hasToString("[node8, 92.0, 0, 1, 1]"));

        assertThat(named("Alert: Held GPUs are idle").column("job_id")).containsExactly("1");
        assertThat(named("Alert: Uncorrected ECC or XID errors").column("error"))
                .containsExactlyInAnyOrder("XID 48", "ECC_UNCORRECTED");
        assertThat(named("Alert: A GPU is overheating").column("celsius")).containsExactly(92.0);
        assertThat(named("Alert: A node is silent").column("host")).containsExactly("node2");
        assertThat(named("Alert: The pipeline has stalled").column("part"))
                .contains("bridge stalled")
                .doesNotContain("store", "account");
    }
}
