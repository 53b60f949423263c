package org.jobmeter.cli;

import org.jobmeter.cli.service.Parts;
import org.jobmeter.node.BaseCommand;
import org.jobmeter.node.Services;
import org.jobmeter.node.settings.Settings;

/** A command that uses the pipeline's parts, and ends by itself. */
abstract class PartsCommand extends BaseCommand {
    @Override
    protected final int run(Settings settings, Services services) throws InterruptedException {
        return run(new Parts(settings, services));
    }

    /** Returns the exit code. */
    abstract int run(Parts parts) throws InterruptedException;
}
