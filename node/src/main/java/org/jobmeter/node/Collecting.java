package org.jobmeter.node;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jobmeter.collector.Collector;
import org.jobmeter.collector.NodeClock;
import org.jobmeter.collector.dcgm.Dcgm;
import org.jobmeter.collector.gpu.Driver;
import org.jobmeter.collector.gpu.Gpus;
import org.jobmeter.collector.gpu.Pause;
import org.jobmeter.collector.gpu.PauseFiles;
import org.jobmeter.collector.job.Jobs;
import org.jobmeter.collector.job.NodePaths;
import org.jobmeter.collector.spool.Sender;
import org.jobmeter.collector.spool.Spool;
import org.jobmeter.node.settings.Setting;
import org.jobmeter.node.settings.Settings;
import org.jobmeter.schemas.Failure;
import org.jobmeter.schemas.Kafka;
import org.jobmeter.schemas.LsfConf;
import org.jobmeter.schemas.NodeSample;
import org.jobmeter.schemas.Recording;

/** Starts a node's collector as its settings say. */
public record Collecting(Settings settings, Services services) {
    /** The home that the packages' unit gives the collector. */
    static final Path SERVICE_HOME = Path.of("/var/lib/jobmeter-collect");

    private static final String SPOOL = "spool";
    private static final Duration LAST_SEND = Duration.ofSeconds(2);
    private static final String DCGM_PORT = "5555";

    /** The pauses of the collectors that have used this home, or with none set, the packages' too. */
    public static List<PauseFiles> pauses(Settings settings) {
        String bootId = NodeClock.ofThisMachine().bootId();
        return (settings.has(Setting.HOME) ? Stream.of(settings.home()) : Stream.of(settings.home(), SERVICE_HOME))
                .map(home -> new PauseFiles(home.resolve(SPOOL), bootId))
                .filter(PauseFiles::isInUse)
                .toList();
    }

    public static NodePaths paths(Settings settings) {
        return new NodePaths(
                Path.of(settings.text(Setting.COLLECT_CGROUPS)),
                Path.of("/proc"),
                Path.of(settings.text(Setting.COLLECT_SLURMD_SPOOL)));
    }

    public static Optional<Dcgm> dcgm(Settings settings) {
        Dcgm.Use use = settings.choice(Setting.COLLECT_DCGM, Dcgm.Use.class);
        return use == Dcgm.Use.OFF
                ? Optional.empty()
                : Optional.of(new Dcgm(Dcgm.LIBRARIES, dcgmAddress(settings), use, System::currentTimeMillis));
    }

    /** NVML, and DCGM for what that lacks. */
    public static Gpus gpus(Settings settings, Pause pause) {
        return new Gpus(Driver.LIBRARY, List.copyOf(dcgm(settings).stream().toList()), pause);
    }

    static String dcgmAddress(Settings settings) {
        if (settings.has(Setting.COLLECT_DCGM_ADDRESS)) {
            return settings.text(Setting.COLLECT_DCGM_ADDRESS);
        }
        Path conf = settings.lsfDirectory().orElse(Path.of("/etc")).resolve("lsf.conf");
        try {
            Optional<String> port =
                    Files.isReadable(conf) ? LsfConf.read(conf).value("LSF_DCGM_PORT") : Optional.empty();
            return "127.0.0.1:" + port.orElse(DCGM_PORT);
        } catch (IOException e) {
            throw Failure.of("cannot read " + conf, e);
        }
    }

    void to(Recording recording) {
        start(sample -> recording.publish(List.of(sample)), NodeClock.ofThisMachine(), Pause.NEVER);
    }

    /** Collects into the spool, and sends from there. */
    public void toKafka(Kafka kafka, Runnable onEdge) {
        Path directory = new Home(settings.home()).directory(SPOOL);
        Spool spool = services.own(new Spool(directory, (long) settings.count(Setting.COLLECT_SPOOL_MEGABYTES) << 20));
        NodeClock clock = NodeClock.ofThisMachine();
        CompletableFuture<NodeSample> presence = new CompletableFuture<>();
        // Started first so that it is stopped last, after the collector's final reading.
        services.start("sender", () -> new Sender(spool, kafka, clock).run(services.await(presence)));
        services.own(() -> spool.awaitEmpty(LAST_SEND));
        Consumer<NodeSample> samples = sample -> {
            boolean edge = Spool.hasEdge(sample);
            spool.add(sample);
            if (edge) {
                onEdge.run();
            }
        };
        presence.complete(
                start(samples, clock, new PauseFiles(directory, clock.bootId())).presence());
    }

    private Collector start(Consumer<NodeSample> samples, NodeClock clock, Pause pause) {
        Collector collector = services.own(new Collector(
                settings.node(), clock, gpus(settings, pause), Jobs.ofSchedulers(paths(settings)), samples));
        collector.read();
        services.start("collector", collector::run);
        return collector;
    }
}
