package org.jobmeter.cli;

import org.jobmeter.cli.run.Signal;
import org.jobmeter.cli.service.Parts;

/** A command that works until a signal stops it, which is then a success. */
abstract class ServiceCommand extends BaseCommand {
    @Override
    final int run(Parts parts) throws InterruptedException {
        try {
            String what = start(parts);
            Jobmeter.OUT.println("ready: " + what);
            parts.services().awaitStop();
        } catch (InterruptedException | RuntimeException e) {
            if (Signal.exitCode().isEmpty()) {
                throw e;
            }
        }
        return 0;
    }

    /** Returns, once the services are at work, what they do. */
    abstract String start(Parts parts) throws InterruptedException;
}
