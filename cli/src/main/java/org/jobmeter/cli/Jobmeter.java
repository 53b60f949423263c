package org.jobmeter.cli;

import static java.util.Objects.requireNonNull;

import org.jobmeter.node.CollectCommand;
import org.jobmeter.node.Program;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The full program. */
@Command(
        name = "jobmeter",
        description = "Per-job GPU and CPU accounting for HPC clusters.",
        synopsisSubcommandLabel = "COMMAND",
        footerHeading = "%nTo start:%n",
        footer = {
            "  jobmeter demo",
            "  jobmeter run -- python train.py",
            "  jobmeter report 4711",
            "  jobmeter COMMAND --help"
        },
        subcommands = {
            DemoCommand.class,
            RunCommand.class,
            ReplayCommand.class,
            StandaloneCommand.class,
            CollectCommand.class,
            BridgeCommand.class,
            AccountCommand.class,
            StoreCommand.class,
            MailCommand.class,
            ReportCommand.class,
            JobsCommand.class,
            WhyCommand.class,
            UsageCommand.class,
            GpusCommand.class,
            TailCommand.class,
            SimulateCommand.class,
            DoctorCommand.class,
            CompletionCommand.class
        })
public final class Jobmeter extends Program {
    public static void main(String[] arguments) {
        CommandLine line = new Jobmeter().commandLine();
        requireNonNull(line.getSubcommands().get("run")).setStopAtPositional(true);
        execute(line, arguments);
    }
}
