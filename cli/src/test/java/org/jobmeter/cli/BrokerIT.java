package org.jobmeter.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;

import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.avro.Schema;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.jobmeter.cli.service.EmbeddedKafka;
import org.jobmeter.cli.service.Site;
import org.jobmeter.collector.Collector;
import org.jobmeter.collector.Node;
import org.jobmeter.collector.NodeClock;
import org.jobmeter.collector.gpu.Gpus;
import org.jobmeter.collector.job.Jobs;
import org.jobmeter.collector.job.NodePaths;
import org.jobmeter.collector.spool.Sender;
import org.jobmeter.collector.spool.Spool;
import org.jobmeter.node.Services;
import org.jobmeter.node.settings.Settings;
import org.jobmeter.schemas.JobReport;
import org.jobmeter.schemas.Kafka;
import org.jobmeter.schemas.KafkaPublisher;
import org.jobmeter.schemas.NodeSample;
import org.jobmeter.schemas.Reading;
import org.jobmeter.schemas.Timeline;
import org.jobmeter.schemas.Topic;
import org.jobmeter.schemas.Wire;
import org.jobmeter.simulator.Cluster;
import org.jobmeter.simulator.Host;
import org.jobmeter.simulator.Load;
import org.jobmeter.simulator.Run;
import org.jobmeter.simulator.Span;
import org.jobmeter.streams.Accounting;
import org.jobmeter.streams.Pace;
import org.jobmeter.streams.Rules;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The topology and the collector's sender on a real broker. */
class BrokerIT {
    private static final int KAFKAS_DEFAULT_MESSAGE_BYTES = 1_048_588;
    private static final int PARTITIONS = 3;

    @TempDir
    Path directory;

    private final Services services = new Services();
    private final long startMs =
            System.currentTimeMillis() / 1000 * 1000 - Duration.ofHours(2).toMillis();
    private Kafka kafka;

    @BeforeEach
    void startBroker() {
        kafka = services.own(EmbeddedKafka.start(directory.resolve("kafka"))).kafka();
        kafka.prepareTopics(PARTITIONS);
    }

    @AfterEach
    void stop() {
        services.close();
    }

    private Span seconds(double from, double to) {
        return new Span(startMs + Math.round(from * 1000), startMs + Math.round(to * 1000));
    }

    /** Passes on the records of some topics until the consumer answers false. */
    private void consume(Predicate<ConsumerRecord<String, byte[]>> more, Topic... topics) {
        try (KafkaConsumer<String, byte[]> consumer = kafka.consumer()) {
            consumer.assign(Stream.of(topics)
                    .flatMap(topic -> IntStream.range(0, PARTITIONS)
                            .mapToObj(partition -> new TopicPartition(topic.topicName(), partition)))
                    .toList());
            await().atMost(Duration.ofMinutes(10))
                    .pollInterval(Duration.ofMillis(1))
                    .pollInSameThread()
                    .until(() -> !StreamSupport.stream(
                                    consumer.poll(Duration.ofMillis(500)).spliterator(), false)
                            .allMatch(more));
        }
    }

    private void account(Cluster cluster, Consumer<JobReport> complete) {
        Rules rules = new Site(new Settings(Map.of("account.grace", "1h"), Map.of("HOME", directory.toString()), null))
                .rules(false);
        services.start(
                "account",
                () -> Accounting.run(kafka, rules, directory.resolve("state"), "test", Pace.GATHERING, () -> {}));
        try (KafkaPublisher publisher = KafkaPublisher.to(kafka, Topic.JOB_EVENTS)) {
            publisher.publish(cluster.events(Duration.ofSeconds(10)));
            cluster.hosts().forEach(host -> publisher.publish(cluster.samples(host)));
        }
        Set<String> runIds = new HashSet<>();
        int runs = cluster.runs().size();
        consume(
                record -> {
                    assertThat(record.serializedValueSize())
                            .as(record.topic())
                            .isLessThan(KAFKAS_DEFAULT_MESSAGE_BYTES);
                    if (record.topic().equals(Topic.JOB_REPORTS.topicName())) {
                        JobReport report = Wire.published().decode(record.value(), JobReport.class);
                        assertThat(report.getComplete() && runIds.add(report.getRunId()))
                                .isTrue();
                        complete.accept(report);
                    }
                    return runIds.size() < runs;
                },
                Topic.values());
    }

    @Test
    void aJobOn2048GpusGetsItsReportUnderTheDefaultMessageSize() {
        Cluster cluster = new Cluster("c", seconds(0, 200), 1);
        Run run = cluster.run("1", seconds(10.5, 160.5));
        for (int host = 0; host < 256; host++) {
            run.on(
                    cluster.host("gpu-node-" + host, 8),
                    IntStream.range(0, 8)
                            .mapToObj(gpu -> Run.Seat.exclusive(gpu, Load.steady(1)))
                            .toArray(Run.Seat[]::new));
        }

        account(cluster, report -> {
            assertThat(report.getGpus()).hasSize(2048);
            assertThat(report.getGpuEnergyJoules()).isCloseTo(2048 * 700.0 * 150, within(5.0));
            assertThat(report.getTimelines()).extracting(Timeline::getMetric).contains("gpu_power_watts");
        });
    }

    @Test
    void eachOfAnArraysHundredThousandElementsGetsItsReport() {
        Cluster cluster = new Cluster("c", seconds(0, 3300), 1);
        List<Host> hosts = IntStream.range(0, 100)
                .mapToObj(host -> cluster.host("n" + host, 1))
                .toList();
        for (int element = 0; element < 100_000; element++) {
            int round = element / hosts.size();
            cluster.run("7_" + element, seconds(30.5 + 3.2 * round, 32.5 + 3.2 * round))
                    .inArray("7", Integer.toString(8 + element))
                    .submitted(startMs + 5_000, 1)
                    .on(hosts.get(element % hosts.size()), Run.Seat.exclusive(0, Load.steady(1)));
        }

        account(cluster, report -> assertThat(report.getGpuEnergyJoules()).isCloseTo(1400, within(0.002)));
    }

    @Test
    void samplesFromAClockThatIsMinutesOffArriveWithTheBrokersTime() {
        NodeClock right = NodeClock.ofThisMachine();
        NodeClock wrong = new NodeClock(
                "boot", right.bootedAtMs() + Duration.ofMinutes(20).toMillis(), right.uptimeMs());
        Spool spool = services.own(new Spool(directory.resolve("spool"), 1 << 20));
        Collector collector = services.own(new Collector(
                new Node("c", "n1", null, Duration.ofSeconds(10), Duration.ZERO),
                wrong,
                new Gpus("libnone.so"),
                Jobs.ofSchedulers(new NodePaths(directory, directory, directory)),
                spool::add));
        long trueMs = collector.read().toEpochMilli() - wrong.bootedAtMs() + right.bootedAtMs();

        services.start("sender", () -> new Sender(spool, kafka, wrong).run(collector.presence()));

        consume(
                record -> {
                    List<Reading> readings = Wire.published()
                            .decode(record.value(), NodeSample.class)
                            .getReadings();
                    readings.forEach(reading -> assertThat(reading.getAtMs()).isCloseTo(trueMs, within(2_000L)));
                    return readings.isEmpty();
                },
                Topic.NODE_SAMPLES);
    }

    @Test
    void theSchemasArePublishedAndAChangedNumberOfPartitionsIsRefused() {
        Map<String, Schema> published = new HashMap<>();
        consume(
                record -> {
                    published.put(record.key(), new Schema.Parser().parse(new String(record.value(), UTF_8)));
                    return published.size() < Wire.published().schemas().size();
                },
                Topic.SCHEMAS);

        assertThat(published)
                .containsEntry(
                        HexFormat.of().toHexDigits(Wire.fingerprint(JobReport.getClassSchema())),
                        JobReport.getClassSchema());
        assertThatThrownBy(() -> kafka.prepareTopics(PARTITIONS + 1))
                .hasMessageContaining("has 3 partitions, but topics.partitions is 4");
    }
}
