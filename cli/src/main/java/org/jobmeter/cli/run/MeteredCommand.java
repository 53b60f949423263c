package org.jobmeter.cli.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.jobmeter.bridge.local.LocalRun;
import org.jobmeter.bridge.local.Sightings;
import org.jobmeter.bridge.symphony.Profile;
import org.jobmeter.collector.Collector;
import org.jobmeter.collector.Node;
import org.jobmeter.collector.NodeClock;
import org.jobmeter.collector.gpu.Gpus;
import org.jobmeter.collector.gpu.Pause;
import org.jobmeter.collector.job.Jobs;
import org.jobmeter.collector.job.OwnChildren;
import org.jobmeter.node.Collecting;
import org.jobmeter.node.Services;
import org.jobmeter.node.Signal;
import org.jobmeter.node.settings.Settings;
import org.jobmeter.schemas.GpuGrant;
import org.jobmeter.schemas.JobEvent;
import org.jobmeter.schemas.Recording;
import org.jspecify.annotations.Nullable;

/**
 * Runs a command beside a collector, into a recording. The pipeline comes afterwards, so that it neither competes with
 * the command nor holds memory while that runs.
 */
public final class MeteredCommand {
    private final Settings settings;
    private final Node node;
    private final List<String> gpuNames;
    private final @Nullable Profile profile;
    private OptionalInt exitCode = OptionalInt.empty();

    /** With no GPUs named, the command holds those on which its processes are seen. */
    public MeteredCommand(Settings settings, List<String> gpuNames, @Nullable Profile profile) {
        this.profile = profile;
        this.settings = settings;
        node = settings.node();
        this.gpuNames = gpuNames;
    }

    /** The last words of this process's own command line, with their exact bytes. */
    public static List<String> lastWords(int count) {
        return Child.lastWords(count);
    }

    /** The command's exit code, once it has ended. */
    public OptionalInt exitCode() {
        return exitCode;
    }

    public void record(List<String> words, Path file) {
        String id = Long.toString(ProcessHandle.current().pid());
        String program = new File(new String(words.get(0).getBytes(StandardCharsets.ISO_8859_1), UTF_8)).getName();
        LocalRun run = new LocalRun(
                node.cluster(),
                node.host(),
                id,
                System.getProperty("user.name"),
                program,
                Runtime.getRuntime().availableProcessors());
        Sightings sightings = new Sightings(node.cluster(), node.host());
        OwnChildren children = new OwnChildren(id);
        Child child = new Child();
        Gpus gpus = Collecting.gpus(settings, Pause.NEVER);
        List<GpuGrant> held = gpuNames.isEmpty() ? null : LocalRun.select(gpuNames, gpus.inventory());
        try (Services services = new Services()) {
            Recording recording = services.own(Recording.create(file));
            Collector collector =
                    services.own(new Collector(node, NodeClock.ofThisMachine(), gpus, Jobs.of(children), sample -> {
                        sightings.add(sample);
                        recording.publish(List.of(sample));
                    }));
            collector.read(); // The first reading is slow, so it is not the one that marks the start.
            Instant start = collector.read(children::begin);
            child.start(words);
            Instant end;
            try (Services polling = new Services()) {
                polling.start("collector", collector::run);
                exitCode = OptionalInt.of(child.await());
                end = collector.read(children::end);
            } finally {
                Signal.interruptOnStop();
            }
            List<JobEvent> events = run.events(
                    start, end, held == null ? sightings.gpusOf(id) : held, exitCode.orElseThrow(), child.totals());
            Optional.ofNullable(profile)
                    .ifPresent(application -> events.forEach(event -> application.describe(event.getJob())));
            recording.publish(events);
        }
    }
}
