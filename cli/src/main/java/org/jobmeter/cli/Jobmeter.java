package org.jobmeter.cli;

import java.util.List;
import java.util.Optional;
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
        })
public final class Jobmeter extends Program {
    private static final List<Class<?>> COMMANDS = List.of(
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
            CompletionCommand.class);

    public static void main(String[] arguments) {
        CommandLine line = new Jobmeter().commandLine();
        // Reading every command's options takes longer than many a command does.
        List<Class<?>> named = COMMANDS.stream()
                .filter(command -> command != CompletionCommand.class
                        && arguments.length > 0
                        && command.getAnnotation(Command.class).name().equals(arguments[0]))
                .toList();
        (named.isEmpty() ? COMMANDS : named).forEach(line::addSubcommand);
        Optional.ofNullable(line.getSubcommands().get("run")).ifPresent(run -> run.setStopAtPositional(true));
        execute(line, arguments);
    }
}
