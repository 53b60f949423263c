package org.jobmeter.schemas;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.types.Password;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.security.JaasContext;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** A Kafka cluster, and clients for it. The site's own properties go to every client and have the last word. */
public final class Kafka {
    private final Map<String, String> properties;

    public Kafka(Map<String, String> properties) {
        this.properties = Map.copyOf(properties);
        String login = properties.get("sasl.jaas.config");
        if (login != null) {
            try {
                JaasContext.loadClientContext(Map.of("sasl.jaas.config", new Password(login)));
            } catch (IllegalArgumentException | KafkaException e) { // Its message can quote the password.
                throw new Failure(
                        "kafka.sasl.jaas.config is not like: MODULE required username=\"NAME\" password=\"SECRET\";");
            }
        }
    }

    public Map<String, Object> configuration(Map<String, Object> defaults) {
        Map<String, Object> all = new HashMap<>(defaults);
        all.put("enable.metrics.push", false);
        all.put("metric.reporters", "");
        all.putAll(properties);
        return all;
    }

    public Producer<String, byte[]> producer(Map<String, Object> defaults) {
        Map<String, Object> all = new HashMap<>(defaults);
        all.put(ProducerConfig.MAX_REQUEST_SIZE_CONFIG, Topic.MAX_RECORD_BYTES);
        all.put(ProducerConfig.COMPRESSION_TYPE_CONFIG, "lz4");
        return new KafkaProducer<>(configuration(all), new StringSerializer(), new ByteArraySerializer());
    }

    /** A consumer of committed records, in no group. */
    public KafkaConsumer<String, byte[]> consumer() {
        Map<String, Object> defaults = Map.of(
                ConsumerConfig.ISOLATION_LEVEL_CONFIG,
                "read_committed",
                ConsumerConfig.AUTO_OFFSET_RESET_CONFIG,
                "earliest",
                ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG,
                false,
                ConsumerConfig.MAX_POLL_RECORDS_CONFIG,
                2000,
                ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG,
                1000);
        return new KafkaConsumer<>(configuration(defaults), new StringDeserializer(), new ByteArrayDeserializer());
    }

    /** Closes a client in a thread that may have been interrupted, which the clients take for a fault. */
    public static void close(Runnable closing) {
        boolean interrupted = Thread.interrupted();
        try {
            closing.run();
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    public Admin admin() {
        return Admin.create(configuration(Map.of("request.timeout.ms", 10_000, "default.api.timeout.ms", 10_000)));
    }

    /** Creates the topics that are missing, checks the partitions of the others, and publishes the schemas. */
    public void prepareTopics(int partitions) {
        try (Admin admin = admin()) {
            Set<String> existing = admin.listTopics().names().get();
            short replicas = replicas(admin);
            List<NewTopic> missing = Stream.of(Topic.values())
                    .filter(topic -> !existing.contains(topic.topicName()))
                    .map(topic -> new NewTopic(topic.topicName(), partitions, replicas).configs(topic.config(replicas)))
                    .toList();
            admin.createTopics(missing).all().get();
            checkPartitions(admin, existing, partitions);
        } catch (ExecutionException e) {
            if (e.getCause() instanceof TopicExistsException) {
                prepareTopics(partitions); // Another instance got there first.
                return;
            }
            throw failure("cannot prepare the topics", e);
        } catch (KafkaException e) {
            throw failure("cannot connect", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw failure("cannot prepare the topics", e);
        }
        publishSchemas();
    }

    /** Kafka's own default is one, however many brokers there are. */
    private short replicas(Admin admin) throws ExecutionException, InterruptedException {
        String wanted = properties.get("replication.factor");
        if (wanted != null && !wanted.matches("[1-9]")) {
            throw new Failure("kafka.replication.factor is '" + wanted + "', but must be from 1 to 9");
        }
        return wanted != null
                ? Short.parseShort(wanted)
                : (short) Math.min(3, admin.describeCluster().nodes().get().size());
    }

    /** Of the samples' topic, with which the others were made. */
    public int replicas() {
        return description(Topic.NODE_SAMPLES).partitions().get(0).replicas().size();
    }

    private TopicDescription description(Topic topic) {
        return requireNonNull(describe(List.of(topic)).get(topic.topicName()));
    }

    /**
     * The topics, once they all exist. Asking a producer first would have the broker make them with its own
     * settings.
     */
    public Map<String, TopicDescription> describe(List<Topic> topics) {
        try (Admin admin = admin()) {
            return describe(admin, topics);
        } catch (KafkaException e) {
            throw failure("cannot find the topics", e);
        }
    }

    /** The same, through a client that is open already. */
    public Map<String, TopicDescription> describe(Admin admin, List<Topic> topics) {
        try {
            return admin.describeTopics(topics.stream().map(Topic::topicName).toList())
                    .allTopicNames()
                    .get();
        } catch (ExecutionException | KafkaException e) {
            if (e.getCause() instanceof UnknownTopicOrPartitionException) {
                throw new Unavailable("the topics do not exist yet: `jobmeter account` creates them");
            }
            throw failure("cannot find the topics", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw failure("cannot find the topics", e);
        }
    }

    public List<TopicPartition> partitions(Topic topic) {
        return description(topic).partitions().stream()
                .map(part -> new TopicPartition(topic.topicName(), part.partition()))
                .toList();
    }

    /** A failure that names the brokers. */
    public Failure failure(String action, Throwable cause) {
        return new Unavailable(action + " on Kafka at " + properties.get("bootstrap.servers"), cause);
    }

    private static void checkPartitions(Admin admin, Set<String> existing, int partitions)
            throws ExecutionException, InterruptedException {
        List<String> keyedByState = Stream.of(Topic.NODE_SAMPLES, Topic.HOST_UPDATES, Topic.JOB_UPDATES)
                .map(Topic::topicName)
                .filter(existing::contains)
                .toList();
        for (TopicDescription topic :
                admin.describeTopics(keyedByState).allTopicNames().get().values()) {
            if (topic.partitions().size() != partitions) {
                throw new Failure("topic %s has %d partitions, but topics.partitions is %d. State is kept by partition,"
                                .formatted(topic.name(), topic.partitions().size(), partitions)
                        + " so the number must stay what the topics were created with");
            }
        }
    }

    private void publishSchemas() {
        try (KafkaPublisher publisher = new KafkaPublisher(this, KafkaPublisher.BATCH_BYTES)) {
            publisher.send(Wire.published().schemas().stream()
                    .map(schema -> new ProducerRecord<>(
                            Topic.SCHEMAS.topicName(),
                            HexFormat.of().toHexDigits(Wire.fingerprint(schema)),
                            schema.toString().getBytes(UTF_8)))
                    .toList());
        }
    }
}
