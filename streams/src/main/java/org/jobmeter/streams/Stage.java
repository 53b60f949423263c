package org.jobmeter.streams;

import java.nio.ByteBuffer;
import java.time.Instant;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.streams.processor.api.ContextualProcessor;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.processor.api.RecordMetadata;
import org.jobmeter.schemas.Count;
import org.jobmeter.schemas.DeadLetter;
import org.jobmeter.schemas.Topic;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A processor that reads and writes encoded records, so that one that cannot be used becomes a dead letter. */
abstract class Stage extends ContextualProcessor<String, byte[], String, byte[]> {
    /** The key under which a record goes to every partition. No cluster or host has this name. */
    static final String EVERY_PARTITION = "/";

    private static final Logger LOG = LoggerFactory.getLogger(Stage.class);
    /** Leaves room for the rest of a dead letter. */
    private static final int MAX_DEAD_BYTES = Topic.MAX_RECORD_BYTES / 2;

    private final String name;
    private long deadLetters;

    Stage(String name) {
        this.name = name;
    }

    static String sink(String stage, Topic topic) {
        return stage + "-to-" + topic.topicName();
    }

    /** Sends a record, or with null a tombstone. */
    void send(Topic topic, String key, @Nullable SpecificRecord value) {
        byte[] bytes = value == null ? null : Table.WIRE.encode(value);
        context().forward(new Record<>(key, bytes, context().currentSystemTimeMs()), sink(name, topic));
    }

    void reject(Record<String, byte[]> record, String reason) {
        RecordMetadata from = context().recordMetadata().orElseThrow();
        byte[] value = record.value();
        DeadLetter letter = new DeadLetter(
                from.topic(),
                from.partition(),
                from.offset(),
                Instant.ofEpochMilli(record.timestamp()),
                reason,
                record.key(),
                value == null ? null : ByteBuffer.wrap(value, 0, Math.min(value.length, MAX_DEAD_BYTES)));
        send(Topic.DEAD_LETTERS, from.topic() + "/" + from.partition() + "/" + from.offset(), letter);
        Count.DEAD_LETTERS.add(1);
        if (Long.bitCount(++deadLetters) == 1) {
            LOG.warn("A record on {} cannot be used ({} so far): {}", from.topic(), deadLetters, reason);
        }
    }
}
