package org.jobmeter.cli;

import java.nio.file.Path;
import org.jobmeter.bridge.EventSource;
import org.jobmeter.cli.service.Parts;
import org.jobmeter.cli.settings.Setting;
import org.jobmeter.cli.settings.WrongUsage;
import org.jobmeter.schemas.Recording;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "bridge", description = "Follows the scheduler, and sends its job events to Kafka. One per cluster.")
final class BridgeCommand extends ServiceCommand {
    @Mixin
    SchedulerOption scheduler = new SchedulerOption();

    @Option(names = "--record", paramLabel = "FILE", description = "Write to a new file for `replay`, not to Kafka.")
    @Nullable
    Path record;

    @Override
    String start(Parts parts) throws InterruptedException {
        EventSource source = parts.eventSource(scheduler
                .chosen(parts.settings())
                .orElseThrow(() -> new WrongUsage("say which scheduler to follow: --scheduler slurm, lsf or none")));
        Path file = record;
        parts.services()
                .await(
                        file == null
                                ? parts.bridge(source, parts.settings().requiredKafka())
                                : parts.bridge(source, () -> Recording.create(file), null));
        return "following cluster " + parts.settings().name(Setting.CLUSTER);
    }
}
