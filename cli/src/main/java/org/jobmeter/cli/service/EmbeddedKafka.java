package org.jobmeter.cli.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.TreeMap;
import java.util.stream.Collectors;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.storage.Formatter;
import org.apache.kafka.server.common.MetadataVersion;
import org.jobmeter.schemas.Failure;
import org.jobmeter.schemas.FreePort;
import org.jobmeter.schemas.Kafka;
import org.jobmeter.schemas.PrivateFiles;

/**
 * A KRaft broker in this process, on free ports of the loopback address, behind a password that only the owner of its
 * directory can read. The file client.properties there lets the owner's other programs connect.
 */
public final class EmbeddedKafka implements AutoCloseable {
    /** Each directory is a cluster of its own, and they never meet. */
    private static final String CLUSTER_ID = "am9ibWV0ZXItZW1iZWRkZQ";

    private static final String LOGIN = "org.apache.kafka.common.security.plain.PlainLoginModule required"
            + " username=\"jobmeter\" password=\"%1$s\"";

    private static final String CLIENT_FILE = "client.properties";

    private final KafkaRaftServer server;
    private final Path directory;
    private final Map<String, String> client;

    private EmbeddedKafka(KafkaRaftServer server, Path directory, Map<String, String> client) {
        this.directory = directory;
        this.server = server;
        this.client = client;
    }

    public static EmbeddedKafka start(Path directory) {
        try {
            return start(directory, FreePort.find());
        } catch (IOException e) {
            throw Failure.of("cannot find a free port", e);
        }
    }

    public static EmbeddedKafka start(Path directory, int port) {
        try {
            String password =
                    PrivateFiles.password(PrivateFiles.directory(directory).resolve("password"));
            String data = directory.resolve("data").toString();
            new Formatter()
                    .setPrintStream(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8))
                    .setNodeId(1)
                    .setClusterId(CLUSTER_ID)
                    .setControllerListenerName("CONTROLLER")
                    .setMetadataLogDirectory(data)
                    .addDirectory(data)
                    .setReleaseVersion(MetadataVersion.LATEST_PRODUCTION)
                    .setIgnoreFormatted(true)
                    .run();
            Map<String, String> client = new TreeMap<>(Map.of(
                    "bootstrap.servers",
                    "127.0.0.1:" + port,
                    "security.protocol",
                    "SASL_PLAINTEXT",
                    "sasl.mechanism",
                    "PLAIN",
                    "sasl.jaas.config",
                    LOGIN.formatted(password) + ";"));
            PrivateFiles.write(
                    directory.resolve(CLIENT_FILE),
                    client.entrySet().stream().map(entry -> entry + "\n").collect(Collectors.joining()));
            KafkaRaftServer server =
                    new KafkaRaftServer(KafkaConfig.fromProps(broker(data, port, password), false), Time.SYSTEM);
            server.startup();
            return new EmbeddedKafka(server, directory, client);
        } catch (Exception e) {
            throw Failure.of("cannot start the embedded Kafka in " + directory, e);
        }
    }

    private static Properties broker(String data, int port, String password) throws IOException {
        Properties properties = new Properties();
        try (InputStream fixed = requireNonNull(EmbeddedKafka.class.getResourceAsStream("broker.properties"))) {
            properties.load(fixed);
        }
        int controllerPort = port;
        while (controllerPort == port) {
            controllerPort = FreePort.find();
        }
        String login = (LOGIN + " user_jobmeter=\"%1$s\";").formatted(password);
        properties.setProperty("log.dirs", data);
        properties.setProperty("listeners", "CLIENT://127.0.0.1:" + port + ",CONTROLLER://127.0.0.1:" + controllerPort);
        properties.setProperty("controller.quorum.voters", "1@127.0.0.1:" + controllerPort);
        properties.setProperty("listener.name.client.plain.sasl.jaas.config", login);
        properties.setProperty("listener.name.controller.plain.sasl.jaas.config", login);
        return properties;
    }

    /** A client of the broker that runs from the directory, if one does. */
    static Optional<Kafka> clientOf(Path directory) {
        try {
            return Optional.of(new Kafka(Files.readAllLines(directory.resolve(CLIENT_FILE)).stream()
                    .map(line -> line.split("=", 2))
                    .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]))));
        } catch (NoSuchFileException notRunning) {
            return Optional.empty();
        } catch (IOException e) {
            throw Failure.of("cannot reach the embedded Kafka", e);
        }
    }

    public Map<String, String> clientProperties() {
        return Map.copyOf(client);
    }

    public Kafka kafka() {
        return new Kafka(client);
    }

    @Override
    public void close() {
        Thread.interrupted(); // An interrupt that asked for the stop would cut the shutdown short.
        directory.resolve(CLIENT_FILE).toFile().delete();
        server.shutdown();
        server.awaitShutdown();
    }
}
