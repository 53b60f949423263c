package org.jobmeter.schemas;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;

/** Publishes samples, events and progress on their topics, under their keys. */
public final class KafkaPublisher implements Publisher {
    static final int BATCH_BYTES = 256 << 10;

    private final Kafka kafka;
    private final Producer<String, byte[]> producer;

    /** A publisher for a topic that must exist already. */
    public static KafkaPublisher to(Kafka kafka, Topic topic) {
        return to(kafka, topic, BATCH_BYTES);
    }

    /** Each send takes a whole batch's memory. */
    public static KafkaPublisher to(Kafka kafka, Topic topic, int batchBytes) {
        kafka.describe(List.of(topic));
        return new KafkaPublisher(kafka, batchBytes);
    }

    KafkaPublisher(Kafka kafka, int batchBytes) {
        this.kafka = kafka;
        try {
            producer = kafka.producer(Map.of(
                    "max.block.ms",
                    10_000,
                    "request.timeout.ms",
                    10_000,
                    "delivery.timeout.ms",
                    15_000,
                    "linger.ms",
                    0,
                    "batch.size",
                    batchBytes,
                    // A new partition may refuse one batch and take the next, after which the first is out of order for
                    // good.
                    "max.in.flight.requests.per.connection",
                    1));
        } catch (KafkaException e) {
            throw kafka.failure("cannot connect", e);
        }
    }

    @Override
    public void publish(List<? extends SpecificRecord> records) {
        // Progress vouches for the events before it, so it leaves only when they have all been taken.
        List<ProducerRecord<String, byte[]>> batch = new ArrayList<>();
        for (SpecificRecord record : records) {
            if (record instanceof BridgeProgress) {
                send(batch);
                batch.clear();
            }
            batch.add(address(record));
        }
        send(batch);
        Count.EVENTS_SENT.add(records.stream()
                .filter(record -> !(record instanceof NodeSample))
                .count());
    }

    /** Returns the broker's time for each record, in milliseconds since 1970. */
    public List<Long> send(List<ProducerRecord<String, byte[]>> records) {
        try {
            List<Future<RecordMetadata>> answers = new ArrayList<>();
            for (ProducerRecord<String, byte[]> record : records) {
                Future<RecordMetadata> answer = producer.send(record);
                if (answer.isDone()) {
                    answer.get(); // Without a broker each send would wait for its own time-out.
                }
                answers.add(answer);
            }
            List<Long> times = new ArrayList<>();
            for (Future<RecordMetadata> answer : answers) {
                times.add(answer.get().timestamp());
            }
            return times;
        } catch (ExecutionException | KafkaException e) {
            throw kafka.failure("cannot publish", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw kafka.failure("cannot publish", e);
        }
    }

    public static ProducerRecord<String, byte[]> address(SpecificRecord record) {

        if (record instanceof NodeSample sample) {
            String key = HostName.key(sample.getCluster(), sample.getHost());
            return new ProducerRecord<>(Topic.NODE_SAMPLES.topicName(), key, Wire.SAMPLES.encode(sample));
        }
        String cluster =
                record instanceof JobEvent event ? event.getJob().getCluster() : ((BridgeProgress) record).getCluster();
        return new ProducerRecord<>(
                Topic.JOB_EVENTS.topicName(), cluster, Wire.published().encode(record));
    }

    @Override
    public void close() {
        Kafka.close(() -> producer.close(Duration.ofSeconds(1)));
    }
}
