package org.jobmeter.node;

import java.nio.file.Path;
import org.jobmeter.node.settings.Settings;
import org.jobmeter.schemas.Recording;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The collector as a service. */
@Command(
        name = "collect",
        description = "Reads this node's GPUs and jobs, and sends the samples to Kafka.",
        subcommands = {PauseCommand.class, PauseCommand.Resume.class},
        footerHeading = "%nExamples:%n",
        footer = {
            "  jobmeter collect --record node1.avro",
            "  jobmeter collect pause && nvidia-smi --gpu-reset; jobmeter collect resume"
        })
public final class CollectCommand extends ServiceCommand {
    @Option(names = "--record", paramLabel = "FILE", description = "Write to a new file for `replay`, not to Kafka.")
    @Nullable
    Path record;

    @Override
    protected String start(Settings settings, Services services) {
        Collecting collecting = new Collecting(settings, services);
        if (record == null) {
            collecting.toKafka(settings.requiredKafka(), () -> {});
            return "collecting on " + settings.host();
        }
        collecting.to(services.own(Recording.create(record)));
        return "recording to " + record + " until stopped";
    }
}
