package org.jobmeter.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jobmeter.bridge.symphony.Profile;
import org.jobmeter.cli.run.MeteredCommand;
import org.jobmeter.cli.service.Parts;
import org.jobmeter.cli.service.PrivatePipeline;
import org.jobmeter.cli.service.Replay;
import org.jobmeter.cli.service.Site;
import org.jobmeter.node.Program;
import org.jobmeter.node.settings.Settings;
import org.jobmeter.reports.Style;
import org.jobmeter.schemas.Failure;
import org.jobmeter.schemas.JobReport;
import org.jobmeter.schemas.Recording;
import org.jobmeter.streams.Rules;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "run",
        description = {
            "Runs a command and measures it with all its children.",
            "Its streams, signals and exit code are passed on. The report goes to standard error."
        },
        footerHeading = "%nExamples:%n",
        footer = {
            "  jobmeter run -- python train.py",
            "  jobmeter run --gpus 0,1 --format html --output train.html -- ./train.sh"
        })
final class RunCommand extends PartsCommand {
    @Option(
            names = "--gpus",
            split = ",",
            paramLabel = "all|INDEX",
            description = "The GPUs that it holds, numbered as by nvidia-smi. Default: those that it is seen to use.")
    List<String> gpus = new ArrayList<>();

    @Option(names = "--output", paramLabel = "FILE", description = "Write the report to this file.")
    @Nullable
    Path file;

    @Option(names = "--record", paramLabel = "FILE", description = "Keep the samples in a new file, for `replay`.")
    @Nullable
    Path record;

    @Option(names = "--store", description = "Also keep the report in the database.")
    boolean store;

    @Option(
            names = "--profile",
            paramLabel = "FILE",
            description = "The Symphony profile of which the command is a service instance. Implies --store.")
    @Nullable
    Path profile;

    @Mixin
    ReportOutput output = new ReportOutput();

    @Parameters(arity = "1..*", paramLabel = "COMMAND", description = "The command and its arguments, after --.")
    List<String> command = new ArrayList<>();

    @Override
    int run(Parts parts) {
        Settings settings = parts.settings();
        output.form();
        Style style = ReportOutput.style(settings, file == null ? ReportOutput.STANDARD_ERROR : "a file");
        Rules rules = new Site(settings).rules(true);
        PrintStream out = file == null ? System.err : parts.services().own(open(file));
        Path recording = record == null ? newRecording() : record;
        MeteredCommand metered = new MeteredCommand(settings, gpus, profile == null ? null : Profile.read(profile));
        AtomicBoolean keep = new AtomicBoolean(record != null);
        parts.services().own(() -> {
            if (!keep.get()) {
                Files.deleteIfExists(recording);
            }
        });
        try {
            metered.record(MeteredCommand.lastWords(command.size()), recording);
            report(parts, rules, recording, style, out);
        } catch (InterruptedException | RuntimeException e) {
            int failed = Program.explain(e);
            if (metered.exitCode().isEmpty()) {
                return failed;
            }
            keep.set(true); // The command has run, so its exit code is passed on all the same.
            System.err.println("The samples are kept: jobmeter replay --recording " + recording);
        }
        return metered.exitCode().orElseThrow();
    }

    private void report(Parts parts, Rules rules, Path recording, Style style, PrintStream out)
            throws InterruptedException {
        Replay replay = new Replay();
        replay.add(records -> Recording.read(recording, records));
        List<JobReport> reports = replay.through(new PrivatePipeline(parts.services(), rules));
        output.print(reports, style, out);
        output.finish(out);
        if (store || profile != null) {
            replay.store(reports, parts.migratedDatabase());
        }
    }

    /** Opened before the command runs, so that a wrong path does not cost the run. */
    private static PrintStream open(Path file) {
        try {
            return new PrintStream(new FileOutputStream(file.toFile()), false, UTF_8);
        } catch (IOException e) {
            throw Failure.of("cannot write the report", e);
        }
    }

    private static Path newRecording() {
        try {
            return Files.createTempFile("jobmeter-", ".recording");
        } catch (IOException e) {
            throw Failure.of("cannot make a temporary file", e);
        }
    }
}
