package org.jobmeter.cli.service;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jobmeter.node.Services;
import org.jobmeter.schemas.DeadLetter;
import org.jobmeter.schemas.Failure;
import org.jobmeter.schemas.JobReport;
import org.jobmeter.schemas.Kafka;
import org.jobmeter.schemas.KafkaPublisher;
import org.jobmeter.schemas.Topic;
import org.jobmeter.schemas.Wire;
import org.jobmeter.streams.Accounting;
import org.jobmeter.streams.Pace;
import org.jobmeter.streams.Rules;

/** The topology on an embedded broker of its own, for input that ends. All of it goes when the services stop. */
public final class PrivatePipeline {
    private static final int BATCH = 1000;
    private static final Duration POLL = Duration.ofMillis(200);

    private final Services services;
    private final Kafka kafka;
    private final KafkaPublisher publisher;
    private final List<ProducerRecord<String, byte[]>> unsent = new ArrayList<>();

    public PrivatePipeline(Services services, Rules rules) {
        this.services = services;
        Path directory = services.temporaryDirectory();
        kafka = services.own(EmbeddedKafka.start(directory.resolve("kafka"))).kafka();
        kafka.prepareTopics(1);
        services.start(
                "account",
                () -> Accounting.run(kafka, rules, directory.resolve("state"), "private", Pace.REPLAY, () -> {}));
        publisher = services.own(KafkaPublisher.to(kafka, Topic.NODE_SAMPLES));
    }

    public Kafka kafka() {
        return kafka;
    }

    /** Takes a sample, an event or progress. Each host's samples must come in order. */
    public void add(SpecificRecord record) {
        unsent.add(KafkaPublisher.address(record));
        if (unsent.size() == BATCH) {
            publisher.send(unsent);
            unsent.clear();
        }
    }

    /** Ends the input, and returns a report for each run in order of their starts. */
    public List<JobReport> finish() throws InterruptedException {
        for (Topic topic : List.of(Topic.NODE_SAMPLES, Topic.JOB_EVENTS)) {
            unsent.add(new ProducerRecord<>(topic.topicName(), Accounting.endOfInput()));
        }
        publisher.send(unsent);
        CompletableFuture<List<JobReport>> reports = new CompletableFuture<>();
        services.start("reports", () -> reports.complete(readReports()));
        return services.await(reports);
    }

    private List<JobReport> readReports() {
        List<JobReport> reports = new ArrayList<>();
        TopicPartition deadLetters = new TopicPartition(Topic.DEAD_LETTERS.topicName(), 0);
        KafkaConsumer<String, byte[]> consumer = kafka.consumer();
        try {
            consumer.assign(List.of(new TopicPartition(Topic.JOB_REPORTS.topicName(), 0), deadLetters));
            boolean ended = false;
            while (!ended
                    || consumer.position(deadLetters)
                            < consumer.endOffsets(List.of(deadLetters)).getOrDefault(deadLetters, 0L)) {
                for (ConsumerRecord<String, byte[]> record : consumer.poll(POLL)) {
                    if (Accounting.isEndOfInput(record.value())) {
                        ended = true;
                    } else if (Wire.published().decode(record.value()) instanceof JobReport report) {
                        reports.add(report);
                    } else {
                        DeadLetter letter = Wire.published().decode(record.value(), DeadLetter.class);
                        throw new Failure("record %d of %s for %s cannot be true: %s"
                                .formatted(
                                        letter.getOffset() + 1,
                                        letter.getTopic(),
                                        letter.getKey(),
                                        letter.getReason()));
                    }
                }
            }
        } finally {
            Kafka.close(() -> consumer.close(CloseOptions.timeout(Duration.ZERO)));
        }
        reports.sort(Comparator.comparing(JobReport::getStartedAt, Comparator.nullsLast(Comparator.naturalOrder())));
        return reports;
    }
}
