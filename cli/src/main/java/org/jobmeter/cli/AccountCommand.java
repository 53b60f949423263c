package org.jobmeter.cli;

import org.jobmeter.cli.service.Parts;
import org.jobmeter.node.ServiceCommand;
import org.jobmeter.node.Services;
import org.jobmeter.node.settings.Setting;
import org.jobmeter.node.settings.Settings;
import org.jobmeter.streams.Pace;
import picocli.CommandLine.Command;

@Command(name = "account", description = "Creates the topics, and joins samples and events into reports.")
final class AccountCommand extends ServiceCommand {
    @Override
    protected String start(Settings settings, Services services) throws InterruptedException {
        Parts parts = new Parts(settings, services);
        services.await(
                parts.account(settings.requiredKafka(), settings.count(Setting.TOPICS_PARTITIONS), Pace.GATHERING));
        return "accounting";
    }
}
