package org.jobmeter.cli;

import java.nio.file.Path;
import org.jobmeter.bridge.EventSource;
import org.jobmeter.cli.service.Parts;
import org.jobmeter.node.ServiceCommand;
import org.jobmeter.node.Services;
import org.jobmeter.node.settings.Setting;
import org.jobmeter.node.settings.Settings;
import org.jobmeter.node.settings.WrongUsage;
import org.jobmeter.schemas.Recording;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "bridge",
        description = "Follows the scheduler, and sends its job events to Kafka. One per cluster.",
        footerHeading = "%nExample:%n",
        footer = "  jobmeter bridge --scheduler slurm --cluster alpha")
final class BridgeCommand extends ServiceCommand {
    @Mixin
    SchedulerOption scheduler = new SchedulerOption();

    @Option(names = "--record", paramLabel = "FILE", description = "Write to a new file for `replay`, not to Kafka.")
    @Nullable
    Path record;

    @Override
    protected String start(Settings settings, Services services) throws InterruptedException {
        Parts parts = new Parts(settings, services);
        EventSource source = parts.eventSource(scheduler
                .chosen(settings)
                .orElseThrow(() -> new WrongUsage("say which scheduler to follow: --scheduler slurm, lsf or none")));
        Path file = record;
        services.await(
                file == null
                        ? parts.bridge(source, settings.requiredKafka())
                        : parts.bridge(source, () -> Recording.create(file), null));
        return "following cluster " + settings.name(Setting.CLUSTER);
    }
}
