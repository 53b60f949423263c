package org.jobmeter.cli;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jobmeter.bridge.Remarks;
import org.jobmeter.bridge.SavedFile;
import org.jobmeter.bridge.lsf.LsfFile;
import org.jobmeter.bridge.lsf.LsfTimes;
import org.jobmeter.bridge.slurm.SlurmFile;
import org.jobmeter.cli.service.Import;
import org.jobmeter.cli.service.Parts;
import org.jobmeter.cli.service.PrivatePipeline;
import org.jobmeter.cli.service.Replay;
import org.jobmeter.cli.service.Site;
import org.jobmeter.collector.log.GpuLog;
import org.jobmeter.node.Program;
import org.jobmeter.node.settings.Setting;
import org.jobmeter.node.settings.Settings;
import org.jobmeter.node.settings.WrongUsage;
import org.jobmeter.reports.Style;
import org.jobmeter.schemas.Failure;
import org.jobmeter.schemas.JobReport;
import org.jobmeter.schemas.Recording;
import org.jobmeter.streams.Rules;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "replay",
        description = "Prints a report for each run in files that a site already has.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  jobmeter replay --lsf lsb.acct --store",
            "  sacct --json -S 2026-03-01 > march.json && jobmeter replay --sacct march.json",
            "  jobmeter replay --lsf job.out --gpu-log node1=smi.csv"
        })
final class ReplayCommand extends PartsCommand {
    @Option(
            names = "--lsf",
            paramLabel = "FILE",
            description = "An LSF log or job report, or saved output of bjobs, bhist or bacct.")
    List<Path> lsfFiles = new ArrayList<>();

    @Option(
            names = "--year",
            paramLabel = "YEAR",
            description = "Of LSF's times that have none. Default: the latest that fits.")
    @Nullable
    Integer year;

    @Option(
            names = "--sacct",
            paramLabel = "FILE",
            description = "Saved output of sacct --json, sacct -P, squeue --json or scontrol show job.")
    List<Path> slurmFiles = new ArrayList<>();

    @Option(
            names = "--sacct-columns",
            split = ",",
            paramLabel = "NAME",
            description = "The columns of sacct's text, where it has no header.")
    List<String> sacctColumns = new ArrayList<>();

    @Option(
            names = "--gpu-log",
            paramLabel = "HOST=FILE",
            description = "A log of nvidia-smi --query-gpu=... --format=csv.")
    List<String> gpuLogs = new ArrayList<>();

    @Option(
            names = "--recording",
            paramLabel = "FILE",
            description = "A file from `collect`, `bridge` or `run` with --record.")
    List<Path> recordings = new ArrayList<>();

    @Option(names = "--store", description = "Also keep the reports in the database.")
    boolean store;

    @Mixin
    ReportOutput output = new ReportOutput();

    @Override
    int run(Parts parts) throws InterruptedException {
        Settings settings = parts.settings();
        Remarks remarks = new Remarks();
        List<SavedFile> saved = savedFiles(settings, remarks);
        boolean hasSamples = !recordings.isEmpty() || !gpuLogs.isEmpty();
        if (saved.isEmpty() && !hasSamples) {
            throw new WrongUsage("name a file to replay: --lsf, --sacct, --gpu-log or --recording");
        }
        Import files = new Import(saved);
        output.form();
        Style style = ReportOutput.style(settings, ReportOutput.STANDARD_OUTPUT);
        long runs = hasSamples
                ? throughPipeline(parts, files, style)
                : files.report(
                        parts.site().thresholds(),
                        reports -> output.print(reports, style, Program.OUT),
                        store ? parts.migratedDatabase() : null);
        output.finish(Program.OUT);
        if (!saved.isEmpty()) {
            System.err.println("Runs: " + runs
                    + new TreeMap<>(remarks.counts())
                            .entrySet().stream()
                                    .map(count -> "; " + count.getKey() + ": " + count.getValue())
                                    .collect(Collectors.joining()));
        }
        return runs == 0 ? 1 : 0;
    }

    private List<SavedFile> savedFiles(Settings settings, Remarks remarks) {
        List<SavedFile> files = new ArrayList<>();
        LsfTimes times = new LsfTimes(settings.zone(), year, Clock.systemUTC(), remarks);
        lsfFiles.forEach(file -> files.add(new LsfFile(rereadable(file), new Site(settings).lsfSite(), times)));
        slurmFiles.forEach(file -> files.add(new SlurmFile(
                rereadable(file), settings.name(Setting.CLUSTER), sacctColumns, settings.zone(), remarks)));
        return files;
    }

    private long throughPipeline(Parts parts, Import files, Style style) throws InterruptedException {
        Settings settings = parts.settings();
        Rules rules = new Site(settings).rules(true);
        Replay replay = new Replay();
        recordings.forEach(file -> replay.add(records -> Recording.read(rereadable(file), records)));
        for (String log : gpuLogs) {
            String[] sides = log.split("=", 2);
            if (sides.length < 2 || !sides[0].matches(Settings.NAME)) {
                throw new WrongUsage("--gpu-log needs the host before the file: --gpu-log node1=" + log);
            }
            replay.add(new GpuLog(
                    rereadable(Path.of(sides[1])), settings.name(Setting.CLUSTER), sides[0], settings.zone())::read);
        }
        files.read((event, whole) -> replay.add(event));
        if (replay.events().isEmpty()) {
            throw new Failure("there are no readings and no jobs in these files");
        }
        List<JobReport> reports = replay.through(new PrivatePipeline(parts.services(), rules));
        output.print(reports, style, Program.OUT);
        if (store) {
            replay.store(reports, parts.migratedDatabase());
        }
        return reports.size();
    }

    private static Path rereadable(Path file) {
        if (Files.exists(file) && !Files.isRegularFile(file)) {
            throw new Failure(file + " is not a plain file. It is read twice, so save a pipe's output first");
        }
        return file;
    }
}
