package org.jobmeter.node.doctor;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;
import org.jobmeter.node.settings.Setting;
import org.jobmeter.node.settings.Settings;
import org.jobmeter.schemas.Failure;
import org.jobmeter.schemas.Kafka;
import org.jobmeter.schemas.Topic;

/** Whether the brokers answer, and how far this machine's clock is from theirs. It writes nothing. */
public record KafkaChecks(Settings settings) {
    private static final long TOLERANCE_MS = 1_000;
    private static final long LOOK_MS = 100;

    public List<Check> all() {
        Optional<Kafka> kafka = settings.kafka();
        if (kafka.isEmpty()) {
            return List.of(Check.skipped("kafka", "kafka.bootstrap.servers is not set"));
        }
        try {
            String name = Topic.NODE_SAMPLES.topicName();
            List<TopicPartition> partitions = kafka.get().partitions(Topic.NODE_SAMPLES);
            return List.of(
                    Check.ok(
                            "kafka",
                            name + " is there, partitions: " + partitions.size() + ", replicas: "
                                    + kafka.get().replicas()),
                    clock(kafka.get(), partitions));
        } catch (Failure failure) {
            return List.of(Check.problem(
                    "kafka",
                    Failure.describe(failure),
                    "Check the kafka.* settings, that the brokers run, and that `jobmeter account` has run once."));
        }
    }

    /** The broker stamps each sample as it arrives, so the next one from any node tells its time. */
    private Check clock(Kafka kafka, List<TopicPartition> partitions) {
        long untilMs = System.currentTimeMillis()
                + Math.max(
                        settings.duration(Setting.COLLECT_INTERVAL).toMillis(),
                        settings.duration(Setting.COLLECT_SEND_INTERVAL).toMillis())
                + 2_000;
        try (Admin admin = kafka.admin()) {
            long newestMs = newestMs(admin, partitions);
            while (System.currentTimeMillis() < untilMs) {
                Thread.sleep(LOOK_MS);
                long stampMs = newestMs(admin, partitions);
                if (stampMs != newestMs) {
                    return offset(System.currentTimeMillis() - LOOK_MS / 2 - stampMs);
                }
            }
            return Check.skipped("clock", "no sample reached the broker meanwhile, so its time is not known");
        } catch (ExecutionException e) {
            throw kafka.failure("cannot read offsets", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw kafka.failure("cannot read offsets", e);
        }
    }

    private static long newestMs(Admin admin, List<TopicPartition> partitions)
            throws ExecutionException, InterruptedException {
        return admin
                .listOffsets(
                        partitions.stream().collect(Collectors.toMap(part -> part, part -> OffsetSpec.maxTimestamp())))
                .all()
                .get()
                .values()
                .stream()
                .mapToLong(offset -> offset.timestamp())
                .max()
                .orElse(0);
    }

    static Check offset(long aheadMs) {
        String found = String.format(Locale.ROOT, "%+.1f s from the broker's", aheadMs / 1000.0);
        return Math.abs(aheadMs) <= TOLERANCE_MS
                ? Check.ok("clock", found)
                : Check.warning(
                        "clock",
                        found,
                        "Run chrony or NTP. A collector corrects its samples, but a bridge's host must be right.");
    }
}
