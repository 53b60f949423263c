package org.jobmeter.store;

import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.time.Instant;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jobmeter.schemas.BridgeProgress;
import org.jobmeter.schemas.Count;
import org.jobmeter.schemas.DeadLetter;
import org.jobmeter.schemas.Failure;
import org.jobmeter.schemas.JobEvent;
import org.jobmeter.schemas.JobReport;
import org.jobmeter.schemas.LedgerPeriod;
import org.jobmeter.schemas.Plausibility;
import org.jobmeter.schemas.Topic;
import org.jobmeter.schemas.Wire;

/** Writes the records of any topic, without committing. One that the database refuses becomes a dead letter. */
final class RecordWriter {
    /** Bad data, a broken constraint, or a value beyond one of PostgreSQL's limits. */
    private static final Pattern ABOUT_THE_DATA = Pattern.compile("(22|23|54)...");

    private final Connection connection;
    private Samples samples;

    RecordWriter(Connection connection) {
        this.connection = connection;
        samples = new Samples(connection);
    }

    /** They must be the first of the transaction. */
    void write(Iterable<ConsumerRecord<String, byte[]>> records) throws SQLException {
        try {
            writeTogether(records);
        } catch (SQLException refused) {
            recoverFrom(refused);
            connection.rollback();
            for (ConsumerRecord<String, byte[]> record : records) {
                writeAlone(record);
            }
        }
    }

    private void writeAlone(ConsumerRecord<String, byte[]> record) throws SQLException {
        Savepoint before = connection.setSavepoint();
        try {
            writeTogether(List.of(record));
        } catch (SQLException refused) {
            recoverFrom(refused);
            connection.rollback(before);
            Batch batch = new Batch(false);
            batch.add(deadLetter(record, refused));
            batch.write(connection);
        }
        connection.releaseSavepoint(before);
    }

    private void recoverFrom(SQLException refused) throws SQLException {
        if (!ABOUT_THE_DATA.matcher(String.valueOf(refused.getSQLState())).matches()) {
            throw refused;
        }
        samples = new Samples(connection);
    }

    private void writeTogether(Iterable<ConsumerRecord<String, byte[]>> records) throws SQLException {
        Batch batch = new Batch(false);
        for (ConsumerRecord<String, byte[]> record : records) {
            add(record, batch);
        }
        samples.write();
        batch.write(connection);
    }

    private void add(ConsumerRecord<String, byte[]> record, Batch batch) throws SQLException {
        Topic topic = Topic.named(record.topic());
        byte[] value = record.value();
        try {
            switch (topic) {
                case NODE_SAMPLES ->
                    samples.add(Plausibility.sample(record.key(), value, record.timestamp()), record.timestamp());
                case JOB_EVENTS -> {
                    SpecificRecord news = Plausibility.eventOrProgress(value, record.timestamp());
                    if (news instanceof JobEvent event) {
                        batch.add(event);
                    } else {
                        batch.add((BridgeProgress) news);
                    }
                }
                case JOB_REPORTS -> batch.add(Wire.published().decode(value, JobReport.class));
                case JOB_PROGRESS ->
                    batch.addLive(
                            String.valueOf(record.key()),
                            value == null ? null : Wire.published().decode(value, JobReport.class));
                case GPU_LEDGER -> batch.add(Wire.published().decode(value, LedgerPeriod.class));
                default -> batch.add(Wire.published().decode(value, DeadLetter.class));
            }
        } catch (Failure unusable) {
            // The topology makes the dead letters of the two topics that it reads.
            if (topic != Topic.NODE_SAMPLES && topic != Topic.JOB_EVENTS) {
                batch.add(deadLetter(record, unusable));
            }
        }
    }

    private static DeadLetter deadLetter(ConsumerRecord<String, byte[]> record, Exception reason) {
        Count.DEAD_LETTERS.add(1);
        return new DeadLetter(
                record.topic(),
                record.partition(),
                record.offset(),
                Instant.ofEpochMilli(record.timestamp()),
                Failure.describe(reason),
                record.key(),
                record.value() == null ? null : ByteBuffer.wrap(record.value()));
    }
}
