package org.jobmeter.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.Collections;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import org.jobmeter.cli.service.EmbeddedKafka;
import org.jobmeter.node.Services;
import org.jobmeter.schemas.BridgeProgress;
import org.jobmeter.schemas.Kafka;
import org.jobmeter.schemas.KafkaPublisher;
import org.jobmeter.schemas.Topic;
import org.jobmeter.store.Store;
import org.jobmeter.store.TestDatabase;
import org.junit.jupiter.api.Test;

class ExpiredRecordsTest {
    @Test
    void whatKafkaDroppedWhileTheStoreWasAwayIsListedOnce() throws Exception {
        try (Services services = new Services()) {
            Kafka kafka = services.own(
                            EmbeddedKafka.start(services.temporaryDirectory().resolve("kafka")))
                    .kafka();
            kafka.prepareTopics(1);
            KafkaPublisher publisher = services.own(KafkaPublisher.to(kafka, Topic.JOB_EVENTS));
            Admin admin = services.own(kafka.admin());
            TestDatabase database = TestDatabase.create();
            Store store = new Store(kafka, database.database());
            BridgeProgress progress = new BridgeProgress("c", Instant.now(), null);
            publisher.publish(Collections.nCopies(2, progress));
            store.catchUp();

            publisher.publish(Collections.nCopies(3, progress));
            admin.deleteRecords(Map.of(
                            new TopicPartition(Topic.JOB_EVENTS.topicName(), 0), RecordsToDelete.beforeOffset(5)))
                    .all()
                    .get();
            store.catchUp();
            store.catchUp();

            assertThat(database.rows("SELECT topic || ': ' || reason FROM jobmeter.dead_letters"))
                    .containsExactly("job-events: offsets 2 to 4 expired before they were stored");
        }
    }
}
