package org.jobmeter.store;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jobmeter.schemas.Kafka;
import org.jobmeter.schemas.Outage;
import org.jobmeter.schemas.Topic;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What the store does besides copying, on a connection of its own: old samples, the site's rates, and consumers' lag. */
public record Upkeep(Kafka kafka, Database database, Duration sampleRetention, Prices prices) {
    private static final Logger LOG = LoggerFactory.getLogger(Upkeep.class);
    private static final String GOES_ON = "Upkeep goes on.";
    private static final Duration EVERY = Duration.ofSeconds(20);
    private static final Duration TEND_EVERY = Duration.ofHours(1);

    private record Position(String consumer, String topic, long records_behind, long position) {}

    private record Rate(
            String model,
            Instant since,
            Instant until,
            @Nullable Double gpu_hour,
            @Nullable Double kwh,
            @Nullable Double co2_kilograms) {}

    /** Until the thread is interrupted. */
    public void watch() {
        Outage outage = new Outage(LOG, GOES_ON);
        outage.keepUp(() -> {
            try (Admin admin = kafka.admin()) { // Logging in costs more than asking.
                repeat(EVERY, outage, () -> measure(admin));
            } catch (KafkaException e) {
                throw kafka.failure("cannot measure the lag", e);
            }
        });
    }

    /** The same. It can take minutes. */
    public void tendSamples() {
        Outage outage = new Outage(LOG, GOES_ON);
        outage.keepUp(() -> repeat(TEND_EVERY, outage, this::tendOnce));
    }

    private void tendOnce() {
        try (Connection connection = database.connect()) {
            connection.setAutoCommit(true); // The procedure commits after each chunk.
            Sql.execute(connection, "tend-samples", Instant.now().minus(sampleRetention));
        } catch (SQLException e) {
            throw database.failure("cannot tend the samples in", e);
        }
    }

    private static void repeat(Duration every, Outage outage, Runnable work) throws InterruptedException {
        while (true) {
            work.run();
            outage.succeeded();
            Thread.sleep(every.toMillis());
        }
    }

    public void measure(Admin admin) {
        try (Connection connection = database.connect()) {
            writeRates(connection);
            connection.commit();
            Batch.insert(connection, "write-consumers", positions(connection, admin));
            connection.commit();
        } catch (SQLException e) {
            throw database.failure("cannot write to", e);
        }
    }

    /** What an hour and a kWh of each known model come to in each span of time, so that SQL has only to multiply. */
    private void writeRates(Connection connection) throws SQLException {
        List<Instant> cuts = prices.cuts(Instant.EPOCH, Instant.parse("9000-01-01T00:00:00Z"));
        List<Rate> rates = new ArrayList<>();
        Sql.query(connection, "read-models", row -> {
            for (int i = 1; i < cuts.size(); i++) {
                Prices.Bill kwh = new Prices("", List.of(), prices.kwh(), prices.carbon(), prices.pue())
                        .bill(cuts.get(i - 1), null, 0, 3.6e6, true);
                rates.add(new Rate(
                        row.getString(1),
                        cuts.get(i - 1),
                        cuts.get(i),
                        prices.bill(cuts.get(i - 1), row.getString(1), 1, null, true)
                                .cost(),
                        kwh.cost(),
                        kwh.co2Kilograms()));
            }
        });
        Batch.insert(connection, "write-rates", rates);
    }

    private List<Position> positions(Connection connection, Admin admin) throws SQLException {
        Map<String, TopicDescription> topics = kafka.describe(admin, Store.TOPICS);
        Map<TopicPartition, Long> stored = Store.offsets(connection, topics);
        try {
            Map<TopicPartition, Long> accounted = new HashMap<>();
            for (Map.Entry<TopicPartition, OffsetAndMetadata> committed : admin.listConsumerGroupOffsets(
                            Topic.ACCOUNT_GROUP)
                    .partitionsToOffsetAndMetadata()
                    .get()
                    .entrySet()) {
                accounted.put(committed.getKey(), committed.getValue().offset());
            }
            Map<TopicPartition, Long> ends = new HashMap<>();
            admin.listOffsets(Stream.concat(stored.keySet().stream(), accounted.keySet().stream())
                            .distinct()
                            .collect(Collectors.toMap(part -> part, part -> OffsetSpec.latest())))
                    .all()
                    .get()
                    .forEach((part, end) -> ends.put(part, end.offset()));
            return Stream.concat(byTopic("store", stored, ends), byTopic("account", accounted, ends))
                    .toList();
        } catch (ExecutionException | KafkaException e) {
            throw kafka.failure("cannot measure the lag", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw kafka.failure("cannot measure the lag", e);
        }
    }

    /** The mark that ends a transaction takes an offset, which a consumer need not have passed. */
    private static Stream<Position> byTopic(
            String consumer, Map<TopicPartition, Long> offsets, Map<TopicPartition, Long> ends) {
        Map<String, Position> sums = new HashMap<>();
        offsets.forEach((part, offset) -> sums.merge(
                part.topic(),
                new Position(consumer, part.topic(), Math.max(0, ends.getOrDefault(part, offset) - offset - 1), offset),
                (a, b) -> new Position(
                        consumer, a.topic(), a.records_behind() + b.records_behind(), a.position() + b.position())));
        return sums.values().stream();
    }
}
