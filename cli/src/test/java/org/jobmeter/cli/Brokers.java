package org.jobmeter.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.metadata.storage.Formatter;
import org.apache.kafka.server.common.MetadataVersion;
import org.jobmeter.schemas.FreePort;
import org.jobmeter.schemas.Kafka;
import org.jobmeter.schemas.Topic;

/**
 * A site's Kafka: real brokers in processes of their own. Clients reach each through a relay, and the test itself by the
 * listener that the brokers use among themselves.
 */
final class Brokers implements AutoCloseable {
    final List<Relay> relays = new ArrayList<>();

    private final Path directory;
    private final List<String> internal = new ArrayList<>();
    private final Process[] processes;

    Brokers(Path directory, int count, String... settings) throws Exception {
        this.directory = Files.createDirectories(directory);
        processes = new Process[count];
        Set<Integer> free = new LinkedHashSet<>();
        while (free.size() < 3 * count) {
            free.add(FreePort.find());
        }
        List<Integer> ports = List.copyOf(free);
        String voters = IntStream.range(0, count)
                .mapToObj(id -> id + "@127.0.0.1:" + ports.get(3 * id))
                .collect(Collectors.joining(","));
        for (int id = 0; id < count; id++) {
            relays.add(new Relay(ports.get(3 * id + 2)));
            internal.add("127.0.0.1:" + ports.get(3 * id + 1));
            String data = directory.resolve("data" + id).toString();
            Files.writeString(
                    directory.resolve(id + ".properties"),
                    """
                    process.roles=broker,controller
                    node.id=%1$d
                    controller.quorum.voters=%2$s
                    log.dirs=%3$s
                    listeners=CONTROLLER://127.0.0.1:%4$d,INTERNAL://%5$s,CLIENT://127.0.0.1:%6$d
                    advertised.listeners=INTERNAL://%5$s,CLIENT://localhost:%7$d
                    controller.listener.names=CONTROLLER
                    inter.broker.listener.name=INTERNAL
                    listener.security.protocol.map=CONTROLLER:PLAINTEXT,INTERNAL:PLAINTEXT,CLIENT:PLAINTEXT
                    offsets.topic.replication.factor=%8$d
                    offsets.topic.num.partitions=2
                    transaction.state.log.replication.factor=%8$d
                    transaction.state.log.min.isr=%9$d
                    transaction.state.log.num.partitions=2
                    group.initial.rebalance.delay.ms=0
                    log.cleaner.dedupe.buffer.size=8388608
                    """.formatted(
                                            id,
                                            voters,
                                            data,
                                            ports.get(3 * id),
                                            internal.get(id),
                                            ports.get(3 * id + 2),
                                            relays.get(id).port(),
                                            count,
                                            Topic.inSync(count))
                            + String.join("\n", settings));
            new Formatter()
                    .setPrintStream(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8))
                    .setNodeId(id)
                    .setClusterId("am9ibWV0ZXItaW4tdGVzdA")
                    .setControllerListenerName("CONTROLLER")
                    .setMetadataLogDirectory(data)
                    .addDirectory(data)
                    .setReleaseVersion(MetadataVersion.LATEST_PRODUCTION)
                    .run();
        }
    }

    String address() {
        return relays.stream().map(relay -> "localhost:" + relay.port()).collect(Collectors.joining(","));
    }

    Kafka direct() {
        return new Kafka(Map.of("bootstrap.servers", String.join(",", internal)));
    }

    /** Starts those that are not running, and waits until all serve. */
    void start() throws IOException {
        for (int id = 0; id < processes.length; id++) {
            if (processes[id] == null || !processes[id].isAlive()) {
                processes[id] = new ProcessBuilder(Launcher.java("kafka.Kafka", directory.resolve(id + ".properties")))
                        .redirectErrorStream(true)
                        .redirectOutput(ProcessBuilder.Redirect.appendTo(
                                directory.resolve(id + ".log").toFile()))
                        .start();
            }
        }
        await().atMost(Launcher.PATIENCE)
                .pollInterval(Duration.ofSeconds(1))
                .ignoreExceptions()
                .until(() -> {
                    try (Admin admin = direct().admin()) {
                        return admin.describeCluster().nodes().get().size() == processes.length;
                    }
                });
    }

    void kill(int id) {
        if (processes[id] != null) {
            processes[id].destroyForcibly().onExit().join();
        }
    }

    @Override
    public void close() throws IOException {
        for (int id = 0; id < processes.length; id++) {
            kill(id);
            relays.get(id).close();
        }
    }
}
