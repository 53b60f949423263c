package org.jobmeter.cli;

import org.jobmeter.cli.service.Parts;
import org.jobmeter.node.ServiceCommand;
import org.jobmeter.node.Services;
import org.jobmeter.node.settings.Settings;
import org.jobmeter.store.Database;
import picocli.CommandLine.Command;

@Command(name = "store", description = "Migrates the database, and writes the topics to it.")
final class StoreCommand extends ServiceCommand {
    @Override
    protected String start(Settings settings, Services services) throws InterruptedException {
        Parts parts = new Parts(settings, services);
        Database database = parts.site().database();
        services.await(parts.store(settings.requiredKafka(), database));
        return "writing to " + database;
    }
}
