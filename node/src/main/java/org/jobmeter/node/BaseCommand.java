package org.jobmeter.node;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.Callable;
import org.jobmeter.node.settings.Settings;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** A command with its settings, whose services are stopped however it ends. */
public abstract class BaseCommand implements Callable<Integer> {
    @Spec
    @Nullable
    CommandSpec spec;

    @Override
    public Integer call() throws InterruptedException {
        Signal.interruptOnStop();
        Settings settings = ((Program) requireNonNull(spec).root().userObject()).settings();
        try (Services services = new Services()) {
            return run(settings, services);
        }
    }

    /** Returns the exit code. */
    protected abstract int run(Settings settings, Services services) throws InterruptedException;
}
