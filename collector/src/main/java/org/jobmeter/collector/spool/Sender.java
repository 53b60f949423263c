package org.jobmeter.collector.spool;

import java.util.List;
import org.jobmeter.collector.NodeClock;
import org.jobmeter.schemas.Count;
import org.jobmeter.schemas.Kafka;
import org.jobmeter.schemas.KafkaPublisher;
import org.jobmeter.schemas.NodeSample;
import org.jobmeter.schemas.Outage;
import org.jobmeter.schemas.Topic;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Drains a spool to Kafka, oldest first. Sampling never waits for it. */
public final class Sender {
    private static final Logger LOG = LoggerFactory.getLogger(Sender.class);
    private static final int BATCH = 200;
    private static final int BATCH_BYTES = 16 << 10;

    private final Spool spool;
    private final Kafka kafka;
    private final NodeClock node;
    private final BrokerClock broker;
    private final Outage outage = new Outage(LOG, "Kafka takes samples again.");

    public Sender(Spool spool, Kafka kafka, NodeClock node) {
        this.spool = spool;
        this.kafka = kafka;
        this.node = node;
        broker = new BrokerClock(node, spool.directory());
    }

    /** Sends until the thread is interrupted. The sample without readings goes first, to learn the broker's time. */
    public void run(NodeSample presence) throws InterruptedException {
        try (KafkaPublisher publisher =
                outage.outlast(() -> KafkaPublisher.to(kafka, Topic.NODE_SAMPLES, BATCH_BYTES))) {
            send(publisher, List.of(presence));
            while (true) {
                List<Spool.Kept> batch = spool.awaitOldest(BATCH);
                batch.forEach(kept -> broker.correct(kept.sample()));
                if (!batch.isEmpty()) {
                    send(publisher, batch.stream().map(Spool.Kept::sample).toList());
                }
                batch.forEach(kept -> spool.remove(kept.number()));
                Count.SAMPLES_SENT.add(batch.size());
            }
        }
    }

    private void send(KafkaPublisher publisher, List<NodeSample> samples) {
        outage.outlast(() -> {
            long sent = node.uptimeMs().getAsLong();
            List<Long> brokerMs =
                    publisher.send(samples.stream().map(KafkaPublisher::address).toList());
            broker.acknowledged(
                    brokerMs.get(brokerMs.size() - 1), sent, node.uptimeMs().getAsLong());
            return brokerMs;
        });
    }
}
