package org.jobmeter.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jobmeter.cli.run.Signal;
import org.jobmeter.cli.settings.Setting;
import org.jobmeter.cli.settings.Settings;
import org.jobmeter.cli.settings.WrongUsage;
import org.jobmeter.schemas.Failure;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The program: its commands, the flags that they share, and its exit codes. */
@Command(
        name = "jobmeter",
        description = "Per-job GPU and CPU accounting for HPC clusters.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {
            DemoCommand.class,
            RunCommand.class,
            ReplayCommand.class,
            StandaloneCommand.class,
            CollectCommand.class,
            BridgeCommand.class,
            AccountCommand.class,
            StoreCommand.class,
            ReportCommand.class,
            JobsCommand.class,
            WhyCommand.class,
            UsageCommand.class,
            GpusCommand.class
        })
public final class Jobmeter {
    private static final int FAILED = 1;
    private static final int WRONG_USAGE = 2;

    /** Standard output, in UTF-8 whatever the locale. */
    static final PrintStream OUT = new PrintStream(new FileOutputStream(FileDescriptor.out), false, UTF_8);

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    @Option(names = "--version", versionHelp = true, description = "Show the version.")
    boolean version;

    @Option(names = "--config", paramLabel = "FILE", scope = ScopeType.INHERIT, description = "The settings file.")
    @Nullable
    Path config;

    private final Map<String, String> flags = new LinkedHashMap<>();

    @Option(names = "--set", paramLabel = "KEY=VALUE", scope = ScopeType.INHERIT, description = "Any setting.")
    void set(Map<String, String> settings) {
        flags.putAll(settings);
    }

    @Option(names = "--cluster", paramLabel = "NAME", scope = ScopeType.INHERIT, description = "The cluster's name.")
    void cluster(String name) {
        flags.put(Setting.CLUSTER.key(), name);
    }

    @Option(
            names = "--timezone",
            paramLabel = "ZONE",
            scope = ScopeType.INHERIT,
            description = "For reading and showing times. Default: the machine's.")
    void timezone(String zone) {
        flags.put(Setting.TIMEZONE.key(), zone);
    }

    Settings settings() {
        return new Settings(flags, System.getenv(), config);
    }

    public static void main(String[] arguments) {
        System.setErr(new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8));
        CommandLine line = new CommandLine(new Jobmeter())
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setUsageHelpAutoWidth(false)
                .setExecutionExceptionHandler((thrown, command, parsed) -> explain(thrown));
        line.getCommandSpec().version("jobmeter " + Jobmeter.class.getPackage().getImplementationVersion());
        requireNonNull(line.getSubcommands().get("run")).setStopAtPositional(true);
        int code = line.execute(arguments);
        OUT.flush();
        System.exit(code);
    }

    /** Says what went wrong, and returns the exit code for it. */
    static int explain(Exception thrown) {
        if (Signal.exitCode().isPresent()) { // Whatever was thrown, it was for the interrupt.
            return Signal.exitCode().getAsInt();
        }
        if (thrown instanceof Failure) {
            System.err.println("jobmeter: " + thrown.getMessage());
        } else {
            LoggerFactory.getLogger(Jobmeter.class).error("jobmeter has a fault", thrown);
        }
        return thrown instanceof WrongUsage ? WRONG_USAGE : FAILED;
    }
}
