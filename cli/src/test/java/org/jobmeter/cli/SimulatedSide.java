package org.jobmeter.cli;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jobmeter.bridge.Bridge;
import org.jobmeter.bridge.EventSource;
import org.jobmeter.collector.NodeClock;
import org.jobmeter.collector.job.KernelFiles;
import org.jobmeter.collector.spool.Sender;
import org.jobmeter.collector.spool.Spool;
import org.jobmeter.node.Services;
import org.jobmeter.schemas.EventKind;
import org.jobmeter.schemas.JobEvent;
import org.jobmeter.schemas.Kafka;
import org.jobmeter.schemas.KafkaPublisher;
import org.jobmeter.schemas.NodeSample;
import org.jobmeter.schemas.Outage;
import org.jobmeter.schemas.PrivateFiles;
import org.jobmeter.schemas.Publisher;
import org.jobmeter.schemas.RunId;
import org.jobmeter.schemas.Topic;
import org.jobmeter.simulator.Cluster;
import org.jobmeter.simulator.Delivery;
import org.jobmeter.simulator.Span;
import org.jobmeter.simulator.Workload;
import org.slf4j.LoggerFactory;

/**
 * The process of a collector or a bridge, with the real spool, sender and checkpoint, fed by a simulated cluster. The
 * test moves the cluster's time, by a file.
 */
final class SimulatedSide implements EventSource {
    private static final Duration POLL = Duration.ofSeconds(5);

    private final Path clock;
    private final Cluster cluster;
    private final List<JobEvent> events;
    private Instant polled = Instant.EPOCH;

    private SimulatedSide(Cluster cluster, Path clock) {
        this.cluster = cluster;
        this.clock = clock;
        events = cluster.events(POLL).stream()
                .filter(JobEvent.class::isInstance)
                .map(JobEvent.class::cast)
                .toList();
    }

    static Cluster cluster(Span span, long seed) {
        return Workload.generate("c", span, seed, 3, 4, 0.5, false);
    }

    /** Takes the part, the test's directory, the brokers' address, the span and the seed. */
    public static void main(String[] arguments) throws Exception {
        Path directory = Path.of(arguments[1]);
        Kafka kafka = new Kafka(Map.of("bootstrap.servers", arguments[2]));
        SimulatedSide side = new SimulatedSide(
                cluster(
                        new Span(Long.parseLong(arguments[3]), Long.parseLong(arguments[4])),
                        Long.parseLong(arguments[5])),
                directory.resolve("clock"));
        System.out.println("ready");
        if (arguments[0].equals("collector")) {
            side.collect(directory, kafka);
        } else {
            side.bridge(directory, kafka);
        }
    }

    private Instant now() {
        return Instant.ofEpochMilli(Long.parseLong(KernelFiles.text(clock)));
    }

    /** Goes on after a restart where it was, so that the readings are those of an undisturbed run. */
    private void collect(Path directory, Kafka kafka) throws Exception {
        List<NodeSample> samples = cluster.hosts().stream()
                .flatMap(host -> cluster.samples(host).stream())
                .sorted(Comparator.comparingLong(Delivery::timeMs))
                .toList();
        Path taken = directory.resolve("taken");
        NodeSample presence =
                NodeSample.newBuilder(samples.get(0)).setReadings(List.of()).build();
        try (Spool spool = new Spool(directory.resolve("disk/spool"), 1 << 30);
                Services services = new Services()) {
            services.start("sender", () -> new Sender(spool, kafka, new NodeClock("test", 0, System::currentTimeMillis))
                    .run(presence));
            services.start("collector", () -> {
                for (int next = Files.exists(taken) ? Integer.parseInt(KernelFiles.text(taken)) : 0;
                        next < samples.size();
                        Thread.sleep(100)) {
                    for (long nowMs = now().toEpochMilli();
                            next < samples.size() && Delivery.timeMs(samples.get(next)) <= nowMs;
                            next++) {
                        spool.add(samples.get(next));
                    }
                    write(taken, next);
                }
            });
            services.awaitStop();
        }
    }

    static void write(Path file, long number) {
        try {
            PrivateFiles.write(file, Long.toString(number));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void bridge(Path directory, Kafka kafka) throws InterruptedException {
        Clock simulated = ((InstantSource) this::now).withZone(ZoneOffset.UTC);
        Publisher publisher = new Outage(LoggerFactory.getLogger(SimulatedSide.class), "Kafka is there.")
                .outlast(() -> KafkaPublisher.to(kafka, Topic.JOB_EVENTS));
        new Bridge("c", this, publisher, simulated, directory.resolve("checkpoint"))
                .run(Duration.ofMillis(500), () -> {});
    }

    @Override
    public Optional<Instant> poll(Instant since, Consumer<List<JobEvent>> news) {
        polled = now();
        news.accept(events.stream()
                .filter(event -> (since == null || event.getAt().isAfter(since))
                        && !event.getAt().isAfter(polled))
                .toList());
        return Optional.empty();
    }

    @Override
    public Collection<String> liveRuns() {
        return events.stream()
                .filter(event -> event.getKind() == EventKind.FINISHED
                        && event.getAt().isAfter(polled)
                        && !event.getJob().getSubmittedAt().isAfter(polled))
                .map(event -> RunId.of(event.getJob()))
                .flatMap(runId -> Stream.of(runId, RunId.whileWaiting(runId)))
                .toList();
    }

    @Override
    public List<String> hosts() {
        return List.of();
    }
}
