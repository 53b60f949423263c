package org.jobmeter.cli;

import java.nio.file.Path;
import java.util.List;
import org.jobmeter.cli.service.Parts;
import org.jobmeter.collector.NodeClock;
import org.jobmeter.schemas.Recording;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "collect", description = "Reads this node's GPUs and jobs, and sends the samples to Kafka.")
final class CollectCommand extends ServiceCommand {
    @Option(names = "--record", paramLabel = "FILE", description = "Write to a new file for `replay`, not to Kafka.")
    @Nullable
    Path record;

    @Override
    String start(Parts parts) {
        if (record == null) {
            parts.collect(parts.settings().requiredKafka(), () -> {});
            return "collecting on " + parts.settings().host();
        }
        Recording recording = parts.services().own(Recording.create(record));
        parts.collector(sample -> recording.publish(List.of(sample)), NodeClock.ofThisMachine());
        return "recording to " + record + " until stopped";
    }
}
