package org.jobmeter.streams;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;
import org.apache.kafka.streams.processor.StreamPartitioner;
import org.apache.kafka.streams.state.KeyValueBytesStoreSupplier;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.StoreBuilder;
import org.apache.kafka.streams.state.Stores;
import org.jobmeter.schemas.Kafka;
import org.jobmeter.schemas.Topic;
import org.jobmeter.schemas.Wire;
import org.jobmeter.schemas.state.EndOfInput;
import org.jspecify.annotations.Nullable;

/** The topology, and its life as a service. Events are fanned out, joined with samples by host, and merged by job. */
public final class Accounting {
    private static final byte[] END_OF_INPUT = Table.WIRE.encode(new EndOfInput());
    private static final Duration CLOSING = Duration.ofSeconds(15);

    private Accounting() {}

    /**
     * In a replay, this value goes after the last record on the samples' topic and on the events'. It comes out after
     * the last report. A replay's topics have one partition.
     */
    public static byte[] endOfInput() {
        return END_OF_INPUT.clone();
    }

    /** The encoding of every topic, the internal ones too. */
    public static Wire wire() {
        return Table.WIRE;
    }

    public static boolean isEndOfInput(byte @Nullable [] value) {
        return Arrays.equals(value, END_OF_INPUT);
    }

    static Topology topology(Rules rules, Function<String, KeyValueBytesStoreSupplier> stores) {
        Topology topology = new Topology()
                .addSource("events", Topic.JOB_EVENTS.topicName())
                .addProcessor("fan-out", () -> new FanOut(rules), "events")
                .addSource("samples", Topic.NODE_SAMPLES.topicName())
                .addSource("host-updates", Topic.HOST_UPDATES.topicName())
                .addProcessor("host", () -> new HostStage(rules), "samples", "host-updates")
                .addStateStore(store(stores.apply(HostStage.STORE)), "host")
                .addSource("job-updates", Topic.JOB_UPDATES.topicName())
                .addProcessor("job", () -> new JobStage(rules), "job-updates")
                .addStateStore(store(stores.apply(JobStage.STORE)), "job");
        addSinks(topology, "fan-out", Topic.HOST_UPDATES, Topic.JOB_UPDATES, Topic.DEAD_LETTERS);
        addSinks(topology, "host", Topic.JOB_UPDATES, Topic.GPU_LEDGER, Topic.DEAD_LETTERS);
        addSinks(topology, "job", Topic.JOB_REPORTS, Topic.JOB_PROGRESS);
        return topology;
    }

    /** A sink each: one that two stages shared would make them one task. */
    @SuppressWarnings("removal") // The partitioner's only abstract method is deprecated.
    private static void addSinks(Topology topology, String stage, Topic... topics) {
        StreamPartitioner<String, byte[]> partitioner =
                (topic, key, value, partitions) -> key.equals(Stage.EVERY_PARTITION)
                        ? Optional.of(IntStream.range(0, partitions).boxed().collect(Collectors.toSet()))
                        : Optional.empty();
        for (Topic topic : topics) {
            topology.addSink(Stage.sink(stage, topic), topic.topicName(), partitioner, stage);
        }
    }

    private static StoreBuilder<KeyValueStore<String, byte[]>> store(KeyValueBytesStoreSupplier supplier) {
        return Stores.keyValueStoreBuilder(supplier, Serdes.String(), Serdes.ByteArray())
                .withCachingEnabled()
                .withLoggingEnabled(Map.of("max.message.bytes", Integer.toString(Topic.MAX_RECORD_BYTES)));
    }

    static Map<String, Object> defaults(Path stateDirectory) {
        return Map.ofEntries(
                Map.entry(StreamsConfig.APPLICATION_ID_CONFIG, Topic.ACCOUNT_GROUP),
                Map.entry(StreamsConfig.STATE_DIR_CONFIG, stateDirectory.toString()),
                Map.entry(StreamsConfig.DEFAULT_KEY_SERDE_CLASS_CONFIG, Serdes.StringSerde.class),
                Map.entry(StreamsConfig.DEFAULT_VALUE_SERDE_CLASS_CONFIG, Serdes.ByteArraySerde.class),
                // The order of the two topics makes no difference, so neither waits for the other.
                Map.entry(StreamsConfig.MAX_TASK_IDLE_MS_CONFIG, -1),
                Map.entry(ProducerConfig.TRANSACTION_TIMEOUT_CONFIG, 60_000),
                Map.entry(ProducerConfig.LINGER_MS_CONFIG, 5),
                Map.entry(ProducerConfig.BATCH_SIZE_CONFIG, 256 << 10),
                Map.entry(ProducerConfig.COMPRESSION_TYPE_CONFIG, "lz4"),
                Map.entry(ProducerConfig.MAX_REQUEST_SIZE_CONFIG, Topic.MAX_RECORD_BYTES));
    }

    /**
     * Runs until the thread is interrupted, or throws what stopped the topology.
     *
     * @param instance this instance's lasting name, with which it rejoins at once after a crash
     * @param pace how much is gathered for a request and a transaction
     * @param onRunning called each time that it has taken up its partitions
     */
    public static void run(
            Kafka kafka, Rules rules, Path stateDirectory, String instance, Pace pace, Runnable onRunning)
            throws InterruptedException {
        Map<String, Object> defaults = new HashMap<>(defaults(stateDirectory));
        defaults.put(StreamsConfig.PROCESSING_GUARANTEE_CONFIG, StreamsConfig.EXACTLY_ONCE_V2);
        defaults.put(StreamsConfig.mainConsumerPrefix(ConsumerConfig.GROUP_INSTANCE_ID_CONFIG), instance);
        int replicas = kafka.replicas();
        defaults.put(StreamsConfig.REPLICATION_FACTOR_CONFIG, replicas);
        defaults.put(StreamsConfig.topicPrefix("min.insync.replicas"), Topic.inSync(replicas));
        defaults.putAll(pace.properties());
        BlockingQueue<Throwable> faults = new LinkedBlockingQueue<>();
        Topology topology =
                topology(rules, rules.replay() ? Stores::inMemoryKeyValueStore : Stores::persistentKeyValueStore);
        KafkaStreams streams = new KafkaStreams(topology, new StreamsConfig(kafka.configuration(defaults)));
        streams.setUncaughtExceptionHandler(fault -> {
            faults.add(fault);
            return StreamThreadExceptionResponse.SHUTDOWN_CLIENT;
        });
        streams.setStateListener((now, before) -> {
            if (now == KafkaStreams.State.RUNNING) {
                onRunning.run();
            }
        });
        try {
            streams.start();
            Throwable fault = faults.take();
            throw isOutage(fault) ? kafka.failure("accounting stopped", fault) : new IllegalStateException(fault);
        } finally {
            streams.close(CLOSING);
        }
    }

    /** The broker is away or has refused something, and the fault is not in the topology. */
    private static boolean isOutage(@Nullable Throwable fault) {
        return fault != null && (fault instanceof ApiException || isOutage(fault.getCause()));
    }
}
