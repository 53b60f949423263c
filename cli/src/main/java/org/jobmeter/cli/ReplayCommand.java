package org.jobmeter.cli;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.jobmeter.cli.service.Parts;
import org.jobmeter.cli.service.PrivatePipeline;
import org.jobmeter.cli.service.Replay;
import org.jobmeter.cli.settings.Setting;
import org.jobmeter.cli.settings.Settings;
import org.jobmeter.cli.settings.WrongUsage;
import org.jobmeter.collector.log.GpuLog;
import org.jobmeter.schemas.Failure;
import org.jobmeter.schemas.JobReport;
import org.jobmeter.schemas.Recording;
import org.jobmeter.streams.Rules;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "replay", description = "Prints a report for each run in some files, through a private pipeline.")
final class ReplayCommand extends BaseCommand {
    @Option(
            names = "--recording",
            paramLabel = "FILE",
            description = "A file from `collect`, `bridge` or `run` with --record.")
    List<Path> recordings = new ArrayList<>();

    @Option(
            names = "--gpu-log",
            paramLabel = "HOST=FILE",
            description = "A log of nvidia-smi --query-gpu=... --format=csv.")
    List<String> gpuLogs = new ArrayList<>();

    @Option(names = "--store", description = "Also keep the reports in the database.")
    boolean store;

    @Mixin
    Output output = new Output();

    @Override
    int run(Parts parts) throws InterruptedException {
        if (recordings.isEmpty() && gpuLogs.isEmpty()) {
            throw new WrongUsage("name a file to replay: --recording FILE or --gpu-log HOST=FILE");
        }
        Settings settings = parts.settings();
        ZoneId zone = settings.zone();
        Rules rules = settings.rules(true);
        Replay replay = new Replay();
        recordings.forEach(file -> replay.add(records -> Recording.read(rereadable(file), records)));
        for (String log : gpuLogs) {
            String[] sides = log.split("=", 2);
            if (sides.length < 2 || !sides[0].matches(Settings.NAME)) {
                throw new WrongUsage("--gpu-log needs the host before the file: --gpu-log node1=" + log);
            }
            replay.add(new GpuLog(rereadable(Path.of(sides[1])), settings.name(Setting.CLUSTER), sides[0], zone)::read);
        }
        if (replay.events().isEmpty()) {
            throw new Failure("there are no readings and no jobs in these files");
        }
        List<JobReport> reports = replay.through(new PrivatePipeline(parts.services(), rules));
        output.print(reports, zone, Jobmeter.OUT);
        if (store) {
            replay.store(reports, parts.database(false));
        }
        return 0;
    }

    private static Path rereadable(Path file) {
        if (Files.exists(file) && !Files.isRegularFile(file)) {
            throw new Failure(file + " is not a plain file. It is read twice, so save a pipe's output first");
        }
        return file;
    }
}
