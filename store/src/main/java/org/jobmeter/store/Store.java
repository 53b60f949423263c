package org.jobmeter.store;

import static java.util.Objects.requireNonNull;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jobmeter.schemas.Count;
import org.jobmeter.schemas.DeadLetter;
import org.jobmeter.schemas.Kafka;
import org.jobmeter.schemas.Outage;
import org.jobmeter.schemas.Topic;
import org.jobmeter.schemas.Unavailable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Copies the topics to the database. The offsets are committed in the same transaction as the rows, so a crash at any
 * point loses and repeats nothing.
 */
public final class Store {
    private static final Logger LOG = LoggerFactory.getLogger(Store.class);
    static final List<Topic> TOPICS = List.of(
            Topic.NODE_SAMPLES,
            Topic.JOB_EVENTS,
            Topic.JOB_REPORTS,
            Topic.JOB_PROGRESS,
            Topic.GPU_LEDGER,
            Topic.DEAD_LETTERS);
    private static final Duration POLL = Duration.ofSeconds(2);

    /** After a smaller batch the store rests for a moment, since a transaction costs as much as many rows. */
    private static final int FULL_BATCH = 500;

    private static final Duration GATHER = Duration.ofMillis(100);

    private final Kafka kafka;
    private final Database database;

    private final Outage outage = new Outage(LOG, "Storing again.");

    public Store(Kafka kafka, Database database) {
        this.kafka = kafka;
        this.database = database;
    }

    /** Copies until the thread is interrupted, waiting out any outage of either server. */
    public void run(Runnable onReady) {
        outage.keepUp(() -> copy(onReady, false));
    }

    /** Copies what the topics hold now. */
    public void catchUp() {
        copy(() -> {}, true);
    }

    private void copy(Runnable onReady, boolean untilCaughtUp) {
        database.migrate();
        Map<String, TopicDescription> topics = kafka.describe(TOPICS);
        KafkaConsumer<String, byte[]> consumer = kafka.consumer();
        try (Connection connection = database.connectForGood()) {
            Sql.query(connection, "lock-store", row -> {
                if (!row.getBoolean(1)) {
                    throw new Unavailable("another `jobmeter store` is writing to " + database);
                }
            });
            Map<TopicPartition, Long> offsets = offsets(connection, topics);
            consumer.assign(offsets.keySet());
            offsets.forEach(consumer::seek);
            RecordWriter writer = new RecordWriter(connection);
            commit(connection, noteExpired(connection, offsets, consumer.beginningOffsets(offsets.keySet())), topics);
            outage.succeeded();
            onReady.run();
            Map<TopicPartition, Long> ends = untilCaughtUp ? consumer.endOffsets(consumer.assignment()) : Map.of();

            while (!untilCaughtUp
                    || ends.entrySet().stream().anyMatch(end -> consumer.position(end.getKey()) < end.getValue())) {
                ConsumerRecords<String, byte[]> records = consumer.poll(POLL);
                if (!records.nextOffsets().isEmpty()) {
                    writer.write(records);
                    commit(connection, records.nextOffsets(), topics);
                    Count.RECORDS_STORED.add(records.count());
                }
                if (records.count() < FULL_BATCH) {
                    LockSupport.parkNanos(GATHER.toNanos());
                }
            }
        } catch (SQLException e) {
            throw database.failure("cannot write to", e);
        } catch (KafkaException e) {
            throw kafka.failure("cannot read", e);
        } finally {
            Kafka.close(() -> consumer.close(CloseOptions.timeout(Duration.ZERO)));
        }
    }

    /** They are kept by topic id, so that those of a topic that was made anew do not apply. */
    static Map<TopicPartition, Long> offsets(Connection connection, Map<String, TopicDescription> topics)
            throws SQLException {
        Map<String, Long> stored = new HashMap<>();
        Sql.query(
                connection, "read-offsets", row -> stored.put(row.getString(1) + "/" + row.getInt(2), row.getLong(3)));
        Map<TopicPartition, Long> offsets = new HashMap<>();
        topics.forEach((name, topic) -> topic.partitions()
                .forEach(part -> offsets.put(
                        new TopicPartition(name, part.partition()),
                        stored.getOrDefault(topic.topicId() + "/" + part.partition(), 0L))));
        return offsets;
    }

    /**
     * Lists the records that Kafka has dropped unread, which the consumer would pass over without a word, and returns
     * the offsets after them. A database that has stored nothing yet has missed nothing.
     */
    private static Map<TopicPartition, OffsetAndMetadata> noteExpired(
            Connection connection, Map<TopicPartition, Long> offsets, Map<TopicPartition, Long> firsts)
            throws SQLException {
        Batch batch = new Batch(false);
        Map<TopicPartition, OffsetAndMetadata> after = new HashMap<>();
        offsets.forEach((part, next) -> {
            long first = requireNonNull(firsts.get(part));
            if (next > 0 && next < first) {
                String reason = "offsets %d to %d expired before they were stored".formatted(next, first - 1);
                LOG.warn("On {}, {}.", part, reason);
                batch.add(new DeadLetter(part.topic(), part.partition(), next, Instant.now(), reason, null, null));
                after.put(part, new OffsetAndMetadata(first));
            }
        });
        batch.write(connection);
        return after;
    }

    private record Offset(String topic_id, int partition, long next_offset) {}

    private static void commit(
            Connection connection,
            Map<TopicPartition, OffsetAndMetadata> nextOffsets,
            Map<String, TopicDescription> topics)
            throws SQLException {
        List<Offset> offsets = new ArrayList<>();
        nextOffsets.forEach((partition, next) -> offsets.add(new Offset(
                requireNonNull(topics.get(partition.topic())).topicId().toString(),
                partition.partition(),
                next.offset())));
        Batch.insert(connection, "write-offsets", offsets);
        connection.commit();
    }
}
