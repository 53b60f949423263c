package org.jobmeter.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.jobmeter.cli.service.EmbeddedKafka;
import org.jobmeter.collector.NodeClock;
import org.jobmeter.collector.spool.Sender;
import org.jobmeter.collector.spool.Spool;
import org.jobmeter.node.Services;
import org.jobmeter.schemas.Json;
import org.jobmeter.schemas.Kafka;
import org.jobmeter.schemas.NodeSample;
import org.jobmeter.schemas.Prerequisites;
import org.jobmeter.schemas.Topic;
import org.jobmeter.schemas.Wire;
import org.jobmeter.store.Queries;
import org.jobmeter.store.TestDatabase;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What each release stored opens whole. The files under "stored" were written by that release, and never change. */
@Tag("database")
class StoredDataTest {
    static Stream<File> releases() {
        return Stream.of(Prerequisites.CHECKOUT
                .resolve("cli/src/test/resources/stored")
                .toFile()
                .listFiles());
    }

    /** Each line of views.txt has a view's name, and its rows as they were. Columns may have been added since. */
    @ParameterizedTest
    @MethodSource("releases")
    void aDatabaseIsMigratedAndItsViewsGiveTheSameRows(File release) throws Exception {
        TestDatabase database = TestDatabase.create();
        database.execute(Files.readString(release.toPath().resolve("database.sql")));

        database.database().migrate();

        for (String line : Files.readAllLines(release.toPath().resolve("views.txt"))) {
            String[] view = line.split(" ", 2);
            assertThat(database.rows(
                            "SET timezone = 'UTC'",
                            "SELECT jsonb_agg(v) @> $$%2$s$$ AND count(*) = jsonb_array_length($$%2$s$$) FROM jobmeter.%1$s v"
                                    .formatted(view[0], view[1])))
                    .as(view[0])
                    .containsExactly("t");
        }
        assertThat(new Queries(database.database()).runs(null, "1", true))
                .singleElement()
                .satisfies(report -> {
                    assertThat(report.getGpuEnergyJoules()).isCloseTo(700 * 100, within(0.01));
                    assertThat(report.getTimelines()).isNotEmpty();
                });
    }

    @ParameterizedTest
    @MethodSource("releases")
    void aSpoolIsSentWithEveryValue(File release, @TempDir Path directory) throws Exception {
        org.apache.commons.io.FileUtils.copyDirectory(
                new File(release, "spool"), directory.resolve("spool").toFile());
        List<NodeSample> expected = Files.readAllLines(release.toPath().resolve("samples.json")).stream()
                .map(line -> Json.read(line, NodeSample.class))
                .toList();
        List<NodeSample> sent = new ArrayList<>();
        try (Services services = new Services()) {
            Kafka kafka = services.own(EmbeddedKafka.start(directory.resolve("kafka")))
                    .kafka();
            kafka.prepareTopics(1);
            Spool spool = services.own(new Spool(directory.resolve("spool"), 1 << 20));
            NodeSample presence = NodeSample.newBuilder(expected.get(0))
                    .setReadings(List.of())
                    .build();
            services.start("sender", () -> new Sender(spool, kafka, NodeClock.ofThisMachine()).run(presence));
            KafkaConsumer<String, byte[]> consumer = services.own(kafka.consumer());
            consumer.assign(kafka.partitions(Topic.NODE_SAMPLES));
            await().atMost(Launcher.PATIENCE).pollInSameThread().until(() -> {
                consumer.poll(Duration.ofMillis(200))
                        .forEach(record -> sent.add(Wire.published().decode(record.value(), NodeSample.class)));
                return sent.size() > expected.size();
            });
        }

        assertThat(sent.subList(1, sent.size()))
                .usingRecursiveFieldByFieldElementComparatorIgnoringFields("clock_correction_ms", "booted_at_ms")
                .isEqualTo(expected);
    }
}
