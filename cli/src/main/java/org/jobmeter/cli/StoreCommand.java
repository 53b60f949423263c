package org.jobmeter.cli;

import org.jobmeter.cli.service.Parts;
import org.jobmeter.store.Database;
import picocli.CommandLine.Command;

@Command(name = "store", description = "Migrates the database, and writes the topics to it.")
final class StoreCommand extends ServiceCommand {
    @Override
    String start(Parts parts) throws InterruptedException {
        Database database = parts.settings().database();
        parts.services().await(parts.store(parts.settings().requiredKafka(), database));
        return "writing to " + database;
    }
}
