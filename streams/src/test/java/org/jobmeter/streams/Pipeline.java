package org.jobmeter.streams;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.TestInputTopic;
import org.apache.kafka.streams.TestOutputTopic;
import org.apache.kafka.streams.TopologyTestDriver;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.Stores;
import org.jobmeter.schemas.DeadLetter;
import org.jobmeter.schemas.JobReport;
import org.jobmeter.schemas.KafkaPublisher;
import org.jobmeter.schemas.LedgerAccount;
import org.jobmeter.schemas.LedgerLine;
import org.jobmeter.schemas.LedgerPeriod;
import org.jobmeter.schemas.Topic;
import org.jobmeter.schemas.Wire;
import org.jobmeter.simulator.Cluster;
import org.jobmeter.simulator.Delivery;
import org.jobmeter.simulator.Host;
import org.jobmeter.simulator.Span;
import org.jobmeter.streams.finding.Defaults;
import org.jobmeter.streams.host.GpuRules;

/** The topology with no broker, and everything that has come out of it. */
final class Pipeline implements AutoCloseable {
    /** A quarter of an hour begins here. */
    static final long T0 = Instant.parse("2026-03-02T08:00:00Z").toEpochMilli();

    static final Rules RULES = new Rules(
            new GpuRules(GpuRules.Numbering.MINOR, Map.of("H100", Host.IDLE_WATTS)),
            Defaults.THRESHOLDS,
            Map.of("n1-ib", "n1"),
            Duration.ofSeconds(60),
            Duration.ofDays(7),
            false);

    private final TopologyTestDriver driver;
    private final Map<String, TestInputTopic<String, byte[]>> inputs = new HashMap<>();
    private final Map<Topic, TestOutputTopic<String, byte[]>> outputs = new EnumMap<>(Topic.class);
    final List<JobReport> revisions = new ArrayList<>();
    final Map<String, JobReport> live = new TreeMap<>();
    final Map<String, LedgerPeriod> ledger = new TreeMap<>();
    final List<DeadLetter> deadLetters = new ArrayList<>();
    int largestReportBytes;

    Pipeline() {
        this(RULES);
    }

    Pipeline(Rules rules) {
        Properties properties = new Properties();
        properties.putAll(Accounting.defaults(Path.of("target", "state-" + UUID.randomUUID())));
        // In memory, since the driver commits after every record.
        driver = new TopologyTestDriver(
                Accounting.topology(rules, Stores::inMemoryKeyValueStore), properties, Instant.ofEpochMilli(T0));
    }

    /** A span between two times given in seconds from T0. */
    static Span seconds(double from, double to) {
        return new Span(T0 + Math.round(from * 1000), T0 + Math.round(to * 1000));
    }

    static Cluster cluster(double lengthSeconds) {
        return new Cluster("c", seconds(0, lengthSeconds), 1);
    }

    static List<SpecificRecord> prompt(Cluster cluster) {
        return new Delivery(cluster, Duration.ofSeconds(5)).prompt();
    }

    /** All of a cluster's records on time, and then the grace. */
    static Pipeline of(Cluster cluster) {
        return of(prompt(cluster));
    }

    static Pipeline of(List<? extends SpecificRecord> records) {
        try (Pipeline pipeline = new Pipeline()) {
            return pipeline.send(records).settle();
        }
    }

    Pipeline send(List<? extends SpecificRecord> records) {
        for (SpecificRecord record : records) {
            ProducerRecord<String, byte[]> addressed = KafkaPublisher.address(record);
            send(addressed.topic(), addressed.key(), addressed.value());
        }
        return after(Duration.ZERO);
    }

    void send(String topic, String key, byte[] value) {
        inputs.computeIfAbsent(
                        topic, name -> driver.createInputTopic(name, new StringSerializer(), new ByteArraySerializer()))
                .pipeInput(key, value, Instant.now());
    }

    /** Lets the grace pass, and the hour after which open ledger periods are published. */
    Pipeline settle() {
        return after(Duration.ofHours(1)).after(Duration.ofMinutes(2));
    }

    Pipeline after(Duration wallClock) {
        driver.advanceWallClockTime(wallClock);
        for (int slice = 0; slice < 100; slice++) { // Works off any backlog.
            driver.advanceWallClockTime(Duration.ofMillis(20));
        }
        drain(Topic.JOB_REPORTS, (key, value) -> {
            largestReportBytes = Math.max(largestReportBytes, value.length);
            revisions.add(Wire.published().decode(value, JobReport.class));
        });
        drain(
                Topic.JOB_PROGRESS,
                (key, value) -> live.compute(
                        key,
                        (unused, old) -> value == null ? null : Wire.published().decode(value, JobReport.class)));
        drain(Topic.GPU_LEDGER, (key, value) -> ledger.put(key, Wire.published().decode(value, LedgerPeriod.class)));
        drain(
                Topic.DEAD_LETTERS,
                (key, value) -> deadLetters.add(Wire.published().decode(value, DeadLetter.class)));
        return this;
    }

    private void drain(Topic topic, BiConsumer<String, byte[]> consumer) {
        outputs.computeIfAbsent(
                        topic,
                        unused -> driver.createOutputTopic(
                                topic.topicName(), new StringDeserializer(), new ByteArrayDeserializer()))
                .readKeyValuesToList()
                .forEach(record -> consumer.accept(record.key, record.value));
    }

    /** The last revision of each run, by run id. */
    Map<String, JobReport> reports() {
        Map<String, JobReport> latest = new TreeMap<>();
        revisions.forEach(report -> latest.put(report.getRunId(), report));
        return latest;
    }

    JobReport report(String jobId) {
        List<JobReport> runs = reports().values().stream()
                .filter(report -> report.getJobId().equals(jobId))
                .toList();
        assertThat(runs).as("runs of job " + jobId).hasSize(1);
        return runs.get(0);
    }

    Stream<LedgerLine> lines() {
        return ledger.values().stream().flatMap(period -> period.getLines().stream());
    }

    double joules(LedgerAccount account) {
        return lines().filter(line -> line.getAccount() == account)
                        .mapToLong(line -> requireNonNullElse(line.getEnergyMillijoules(), 0L))
                        .sum()
                / 1000.0;
    }

    long stateEntries() {
        return Stream.of(HostStage.STORE, JobStage.STORE)
                .mapToLong(name -> {
                    long count = 0;
                    try (KeyValueIterator<Object, Object> entries =
                            driver.getKeyValueStore(name).all()) {
                        for (; entries.hasNext(); entries.next()) {
                            count++;
                        }
                    }
                    return count;
                })
                .sum();
    }

    @Override
    public void close() {
        driver.close();
    }
}
