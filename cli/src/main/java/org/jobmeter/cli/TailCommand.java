package org.jobmeter.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonRawValue;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jobmeter.cli.service.Parts;
import org.jobmeter.node.Program;
import org.jobmeter.schemas.Failure;
import org.jobmeter.schemas.Json;
import org.jobmeter.schemas.Kafka;
import org.jobmeter.schemas.Topic;
import org.jobmeter.streams.Accounting;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "tail",
        description = "Prints what a topic holds, as JSON lines.",
        footerHeading = "%nExamples:%n",
        footer = {"  jobmeter tail job-reports --follow", "  jobmeter tail dead-letters -n 10 --keys"})
final class TailCommand extends PartsCommand {
    private static final Duration POLL = Duration.ofMillis(200);

    @Parameters(paramLabel = "TOPIC", description = "Such as job-reports, job-events, gpu-ledger or node-samples.")
    String name = "";

    @Option(
            names = {"-f", "--follow"},
            description = "Go on with what comes, until stopped.")
    boolean follow;

    @Option(
            names = {"-n", "--last"},
            paramLabel = "N",
            description = "Only the last N offsets of each partition. Default: all.")
    long last = Long.MAX_VALUE;

    @Option(names = "--keys", description = "Wrap each value with its key, place and type, and show deletions.")
    boolean keys;

    private record Keyed(
            @Nullable String key,
            int partition,
            long offset,
            Instant received_at,
            @Nullable String type,
            @JsonRawValue String value) {}

    @Override
    int run(Parts parts) {
        Topic topic = Topic.named(name);
        Kafka kafka = parts.runningKafka();
        List<TopicPartition> partitions = kafka.partitions(topic);
        KafkaConsumer<String, byte[]> consumer = kafka.consumer();
        try {
            consumer.assign(partitions);
            Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
            consumer.beginningOffsets(partitions)
                    .forEach((part, first) ->
                            consumer.seek(part, Math.max(first, requireNonNull(ends.get(part)) - Math.max(0, last))));
            while (!Program.OUT.checkError()
                    && (follow
                            || ends.entrySet().stream()
                                    .anyMatch(end -> consumer.position(end.getKey()) < end.getValue()))) {
                StringBuilder lines = new StringBuilder();
                consumer.poll(POLL).forEach(record -> lines.append(line(topic, record)));
                Program.OUT.print(lines);
            }
            return 0;
        } catch (KafkaException e) {
            throw kafka.failure("cannot read " + name, e);
        } finally {
            Kafka.close(() -> consumer.close(CloseOptions.timeout(Duration.ZERO)));
        }
    }

    private String line(Topic topic, ConsumerRecord<String, byte[]> record) {
        String type = null;
        String value = "null";
        if (record.value() != null && topic == Topic.SCHEMAS) {
            value = new String(record.value(), UTF_8);
        } else if (record.value() != null) {
            try {
                SpecificRecord decoded = Accounting.wire().decode(record.value());
                type = decoded.getSchema().getName();
                value = Json.write(decoded);
            } catch (Failure unusable) {
                System.err.println("Offset " + record.offset() + " of partition " + record.partition()
                        + " is left out: " + Failure.describe(unusable));
                return "";
            }
        }
        if (keys) {
            return Json.write(new Keyed(
                            record.key(),
                            record.partition(),
                            record.offset(),
                            Instant.ofEpochMilli(record.timestamp()),
                            type,
                            value))
                    + "\n";
        }
        return record.value() == null ? "" : value + "\n";
    }
}
