package org.jobmeter.cli;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.Callable;
import org.jobmeter.cli.run.Signal;
import org.jobmeter.cli.service.Parts;
import org.jobmeter.cli.service.Services;
import org.jobmeter.cli.settings.Settings;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ParentCommand;

/** A command with its settings, whose services are stopped however it ends. */
abstract class BaseCommand implements Callable<Integer> {
    @ParentCommand
    @Nullable
    Jobmeter program;

    @Override
    public Integer call() throws InterruptedException {
        Signal.interruptOnStop();
        Settings settings = requireNonNull(program).settings();
        try (Services services = new Services()) {
            return run(new Parts(settings, services));
        }
    }

    /** Returns the exit code. */
    abstract int run(Parts parts) throws InterruptedException;
}
