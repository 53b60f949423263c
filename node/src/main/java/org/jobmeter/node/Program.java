package org.jobmeter.node;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jobmeter.node.settings.Setting;
import org.jobmeter.node.settings.Settings;
import org.jobmeter.node.settings.WrongUsage;
import org.jobmeter.schemas.Failure;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** What the full program and the node's have in common: the flags that all commands take, and the exit codes. */
public abstract class Program {
    private static final int FAILED = 1;
    private static final int WRONG_USAGE = 2;

    /** Standard output, in UTF-8 whatever the locale. */
    public static final PrintStream OUT = new PrintStream(new FileOutputStream(FileDescriptor.out), false, UTF_8);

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

    protected CommandLine commandLine() {
        System.setErr(new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8));
        CommandLine line = new CommandLine(this);
        line.getCommandSpec().version("jobmeter " + Program.class.getPackage().getImplementationVersion());
        return line;
    }

    /** Runs the command, and ends the process with its exit code. */
    protected static void execute(CommandLine line, String[] arguments) {
        int code = line.setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setUsageHelpWidth(100)
                .setParameterExceptionHandler((wrong, unused) -> {
                    System.err.println("jobmeter: " + wrong.getMessage());
                    CommandLine.UnmatchedArgumentException.printSuggestions(wrong, System.err);
                    System.err.println(
                            "`" + wrong.getCommandLine().getCommandSpec().qualifiedName()
                                    + " --help` shows how it is used.");
                    return WRONG_USAGE;
                })
                .setExecutionExceptionHandler((thrown, command, parsed) -> explain(thrown))
                .execute(arguments);
        OUT.flush();
        System.exit(code);
    }

    /** Says what went wrong, and returns the exit code for it. */
    public static int explain(Exception thrown) {
        if (Signal.exitCode().isPresent()) { // Whatever was thrown, it was for the interrupt.
            return Signal.exitCode().getAsInt();
        }
        if (thrown instanceof Failure) {
            System.err.println("jobmeter: " + thrown.getMessage());
        } else {
            LoggerFactory.getLogger(Program.class).error("jobmeter has a fault", thrown);
        }
        return thrown instanceof WrongUsage ? WRONG_USAGE : FAILED;
    }
}
