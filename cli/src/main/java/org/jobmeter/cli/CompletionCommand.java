package org.jobmeter.cli;

import static java.util.Objects.requireNonNull;

import org.jobmeter.node.Program;
import org.jspecify.annotations.Nullable;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
        name = "completion",
        description = "Prints completion for bash and zsh.",
        footerHeading = "%nExample:%n",
        footer = "  source <(jobmeter completion)")
final class CompletionCommand implements Runnable {
    @Spec
    @Nullable
    CommandSpec spec;

    @Override
    public void run() {
        Program.OUT.print(
                AutoComplete.bash("jobmeter", requireNonNull(spec).root().commandLine()));
    }
}
