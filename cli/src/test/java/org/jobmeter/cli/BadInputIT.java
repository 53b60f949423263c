package org.jobmeter.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jobmeter.cli.service.Parts;
import org.jobmeter.node.Services;
import org.jobmeter.node.settings.Settings;
import org.jobmeter.schemas.Garbling;
import org.jobmeter.schemas.JobReport;
import org.jobmeter.schemas.KafkaPublisher;
import org.jobmeter.schemas.Topic;
import org.jobmeter.schemas.Wire;
import org.jobmeter.simulator.Cluster;
import org.jobmeter.simulator.Delivery;
import org.jobmeter.simulator.Load;
import org.jobmeter.simulator.Run;
import org.jobmeter.simulator.Span;
import org.jobmeter.simulator.Workload;
import org.jobmeter.store.TestDatabase;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What is beyond all reason is refused, quickly and in a small heap, and stalls nothing. */
class BadInputIT extends ProgramTestBase {
    static Stream<Arguments> pastTheLimits() {
        String row = "JobID|State|NodeList\n1|COMPLETED|";
        return Stream.of(
                Arguments.of("--lsf", "x", 100_000_000, "a line of more than"),
                Arguments.of("--sacct", "x", 100_000_000, "a line of more than"),
                Arguments.of("--gpu-log", "x", 100_000_000, "a line of more than"),
                Arguments.of("--sacct", "{\"jobs\":[", 100_000, "nesting depth"),
                Arguments.of("--sacct", row + "n[1-999999999]\n", 1, "over 200000"),
                Arguments.of("--sacct", row + "a[1-9999]b[1-9999]c[1-9999]\n", 1, "over 200000"),
                Arguments.of("--sacct", row + "a[1-150000],b[1-150000]\n", 1, "over 200000"));
    }

    @ParameterizedTest(name = "{0} {3}")
    @MethodSource("pastTheLimits")
    void aFilePastALimitIsRefusedWithTheCause(String flag, String text, int times, String cause) throws Exception {
        Path file = Files.writeString(directory.resolve("file"), text.repeat(times));
        Launcher.Started replay = jobmeter.with("JAVA_OPTS", "-Xms16m -Xmx96m")
                .start("replay", flag, (flag.equals("--gpu-log") ? "n1=" : "") + file);

        assertThat(replay.exitCode()).isEqualTo(1);
        assertThat(replay.err()).contains(cause).doesNotContain("\tat ");
    }

    @ParameterizedTest
    @ValueSource(strings = {"de", "tr"})
    void theHourThatTheClockRepeatsAndAnotherLanguageChangeNoFigure(String language) throws Exception {
        Path file = Files.writeString(directory.resolve("file"), """
                JobID|JobName|State|Submit|Start|End|Elapsed|AllocCPUS|TotalCPU|ReqMem
                1|GRÖSSE|TIMEOUT|2025-10-26T02:40:00|2025-10-26T02:50:00|2025-10-26T02:10:00|00:20:00|4|10:00.500|1.5G
                2|I|FAILED|2025-10-26T01:00:00|2025-10-26T02:10:00|2025-10-26T02:40:00|01:30:00|1|01:00.000|1G
                4|j|COMPLETED|2025-10-26T01:00:00|2025-10-26T02:40:00|2025-10-26T03:10:00|00:30:00|1|01:00.000|1G
                3|i|COMPLETED|2025-03-30T01:00:00|2025-03-30T01:50:00|2025-03-30T03:10:00|00:20:00|1|01:00.000|1G
                """);
        String[] replay = {"replay", "--sacct", file.toString(), "--timezone", "Europe/Berlin"};
        String english = jobmeter.start(replay).succeeds().out();
        jobmeter.with("LC_ALL", language + "_XX.ISO-8859-1")
                .with("JAVA_OPTS", "-Duser.language=" + language + " -Duser.country=EG");

        assertThat(jobmeter.start(replay).succeeds().out()).isEqualTo(english).contains("GRÖSSE");
        assertThat(jobmeter.start(Stream.concat(Stream.of(replay), Stream.of("--format", "JSON"))
                                .toArray(String[]::new))
                        .succeeds()
                        .reports())
                .extracting(JobReport::getRunSeconds, JobReport::getCpuSeconds, report -> report.getEndedAt()
                        .toString())
                .containsExactly(
                        tuple(1200.0, 600.5, "2025-10-26T01:10:00Z"),
                        tuple(5400.0, 60.0, "2025-10-26T01:40:00Z"),
                        tuple(1800.0, 60.0, "2025-10-26T02:10:00Z"),
                        tuple(1200.0, 60.0, "2025-03-30T01:10:00Z"));
    }

    @Test
    void absurdRecordsOnEveryTopicBecomeDeadLettersAndTheSoundOnesAreStored() throws Exception {
        Random random = new Random(1);
        Span span = Simulated.lastHours(1);
        Span moment = new Span(span.fromMs(), span.fromMs() + 100_000);
        Cluster sound = new Cluster("sound", span, 1);
        sound.run("1", new Span(span.fromMs() + 60_000, span.fromMs() + 160_000))
                .on(sound.host("n1", 1), Run.Seat.exclusive(0, Load.steady(1)));
        JobReport model =
                Simulated.store(sound, TestDatabase.create().database()).get(0);
        Launcher.Started standalone =
                jobmeter.with("JAVA_OPTS", "-Xmx400m").start("standalone").prints("ready");
        Parts parts =
                new Parts(new Settings(Map.of("home", jobmeter.home().toString()), Map.of(), null), new Services());

        try (KafkaPublisher publisher = KafkaPublisher.to(parts.runningKafka(), Topic.JOB_EVENTS)) {
            for (int number = 0; number < 150; number++) {
                List<SpecificRecord> records = new Delivery(
                                Workload.generate("c" + number, moment, number, 1, 2, 0.05, false),
                                Duration.ofSeconds(30))
                        .prompt();
                Garbling.garble(records, random);
                publisher.publish(records);
                JobReport report = JobReport.newBuilder(model)
                        .setCluster("c")
                        .setRunId("c/" + number + "/1/2")
                        .build();
                Garbling.garble(List.of(report), random);
                if (number == 75) { // Too long for the database's index.
                    report.setRunId(new BigInteger(40_000, random).toString(36));
                }
                publisher.send(List.of(new ProducerRecord<>(
                        Topic.JOB_REPORTS.topicName(), "c", Wire.published().encode(report))));
            }
            // A list that claims a billion elements, wherever it falls.
            byte[] sample = KafkaPublisher.address(
                            sound.samples(sound.hosts().get(0)).get(1))
                    .value();
            for (int at = 10; at < sample.length - 5; at++) {
                byte[] claim = ByteBuffer.wrap(sample.clone())
                        .put(at, new byte[] {-128, -128, -128, -128, 8})
                        .array();
                publisher.send(List.of(new ProducerRecord<>(Topic.NODE_SAMPLES.topicName(), "c/n1", claim)));
            }
            publisher.publish(new Delivery(sound, Duration.ofSeconds(10)).prompt());
        }

        await().atMost(Launcher.PATIENCE).pollInterval(Duration.ofSeconds(1)).untilAsserted(() -> {
            assertThat(standalone.process().isAlive()).as(standalone.err()).isTrue();
            assertThat(jobmeter.start("jobs", "--cluster", "sound", "--format", "json")
                            .succeeds()
                            .reports())
                    .extracting(JobReport::getGpuEnergyJoules)
                    .containsExactly(model.getGpuEnergyJoules());
        });
        try (Connection connection = parts.database(false).connect();
                Statement statement = connection.createStatement()) {
            ResultSet topics =
                    statement.executeQuery("SELECT string_agg(DISTINCT topic, ' ') FROM jobmeter.dead_letters");
            topics.next();
            assertThat(topics.getString(1)).contains("job-events", "job-reports", "node-samples");
        }
        assertThat(standalone.signal("TERM").succeeds().err()).doesNotContain("\tat ");
    }
}
