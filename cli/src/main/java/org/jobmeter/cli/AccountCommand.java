package org.jobmeter.cli;

import org.jobmeter.cli.service.Parts;
import org.jobmeter.cli.settings.Setting;
import org.jobmeter.cli.settings.Settings;
import picocli.CommandLine.Command;

@Command(name = "account", description = "Creates the topics, and joins samples and events into reports.")
final class AccountCommand extends ServiceCommand {
    @Override
    String start(Parts parts) throws InterruptedException {
        Settings settings = parts.settings();
        parts.services().await(parts.account(settings.requiredKafka(), settings.count(Setting.TOPICS_PARTITIONS)));
        return "accounting";
    }
}
