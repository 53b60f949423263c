package org.jobmeter.streams;

import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.streams.StreamsConfig;

/** How much the topology gathers for one request and one transaction. A report crosses three of those. */
public enum Pace {
    /** For a cluster's samples: fewer and larger ones, for a part of a second at each stage. */
    GATHERING,

    /** For a node's: each goes on at once, and between them both the topology and the broker sleep. */
    PROMPT,

    /** For an input that is all there. */
    REPLAY;

    Map<String, Object> properties() {
        return switch (this) {
            case GATHERING ->
                Map.of(
                        StreamsConfig.COMMIT_INTERVAL_MS_CONFIG,
                        100,
                        ProducerConfig.LINGER_MS_CONFIG,
                        100,
                        StreamsConfig.mainConsumerPrefix(ConsumerConfig.FETCH_MIN_BYTES_CONFIG),
                        256 << 10,
                        StreamsConfig.mainConsumerPrefix(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG),
                        50);
            case PROMPT ->
                Map.of(
                        StreamsConfig.COMMIT_INTERVAL_MS_CONFIG,
                        0,
                        StreamsConfig.POLL_MS_CONFIG,
                        1_000,
                        StreamsConfig.mainConsumerPrefix(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG),
                        1_000);
            case REPLAY -> Map.of();
        };
    }
}
