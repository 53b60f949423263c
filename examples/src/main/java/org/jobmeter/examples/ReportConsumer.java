package org.jobmeter.examples;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Properties;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.message.BinaryMessageDecoder;
import org.apache.avro.message.MissingSchemaException;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.StringDeserializer;

/**
 * Prints each job's report as it comes. Its argument is a file of Kafka client properties, and it needs only
 * kafka-clients and avro.
 */
public final class ReportConsumer {
    private static final Duration POLL = Duration.ofSeconds(1);

    private ReportConsumer() {}

    public static void main(String[] arguments) throws IOException {
        Properties settings = new Properties();
        try (Reader file = Files.newBufferedReader(Path.of(arguments[0]))) {
            settings.load(file);
        }
        settings.setProperty("isolation.level", "read_committed");
        // With no schema of its own, the decoder gives each record in the one that it was written with.
        BinaryMessageDecoder<GenericRecord> decoder = new BinaryMessageDecoder<>(GenericData.get(), null);
        try (KafkaConsumer<String, byte[]> schemas = readFromStart(settings, "jobmeter-schemas");
                KafkaConsumer<String, byte[]> reports = readFromStart(settings, "job-reports")) {
            while (true) {
                for (ConsumerRecord<String, byte[]> record : reports.poll(POLL)) {
                    GenericRecord report = decode(record.value(), decoder, schemas);
                    // A later revision of a run replaces an earlier one, and null is unknown.
                    Object joules =
                            report.get("gpu_energy_joules") instanceof Double known ? Math.round(known) : "unknown";
                    System.out.println(report.get("run_id") + " " + report.get("revision") + " " + joules);
                }
            }
        }
    }

    private static GenericRecord decode(
            byte[] value, BinaryMessageDecoder<GenericRecord> decoder, KafkaConsumer<String, byte[]> schemas)
            throws IOException {
        while (true) {
            try {
                return decoder.decode(value);
            } catch (MissingSchemaException notYetRead) {
                schemas.poll(POLL)
                        .forEach(schema ->
                                decoder.addSchema(new Schema.Parser().parse(new String(schema.value(), UTF_8))));
            }
        }
    }

    private static KafkaConsumer<String, byte[]> readFromStart(Properties settings, String topic) {
        KafkaConsumer<String, byte[]> consumer =
                new KafkaConsumer<>(settings, new StringDeserializer(), new ByteArrayDeserializer());
        consumer.assign(consumer.partitionsFor(topic).stream()
                .map(part -> new TopicPartition(topic, part.partition()))
                .toList());
        consumer.seekToBeginning(List.of());
        return consumer;
    }
}
