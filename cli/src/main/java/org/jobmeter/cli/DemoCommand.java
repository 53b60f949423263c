package org.jobmeter.cli;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.jobmeter.cli.run.MeteredCommand;
import org.jobmeter.cli.service.Parts;
import org.jobmeter.cli.service.PrivatePipeline;
import org.jobmeter.cli.service.Replay;
import org.jobmeter.cli.service.Site;
import org.jobmeter.node.Output;
import org.jobmeter.node.Program;
import org.jobmeter.node.Services;
import org.jobmeter.node.settings.Settings;
import org.jobmeter.reports.Html;
import org.jobmeter.reports.JobList;
import org.jobmeter.reports.ReportSheet;
import org.jobmeter.reports.Sheet;
import org.jobmeter.reports.Style;
import org.jobmeter.reports.Terminal;
import org.jobmeter.reports.UsageSheet;
import org.jobmeter.schemas.Failure;
import org.jobmeter.schemas.JobReport;
import org.jobmeter.schemas.Recording;
import org.jobmeter.schemas.Scheduler;
import org.jobmeter.simulator.Cluster;
import org.jobmeter.simulator.Delivery;
import org.jobmeter.simulator.Fault;
import org.jobmeter.simulator.Span;
import org.jobmeter.simulator.Workload;
import org.jobmeter.store.Database;
import org.jobmeter.store.JobFilter;
import org.jobmeter.store.Queries;
import org.jobmeter.store.Store;
import org.jobmeter.store.Usage;
import org.jobmeter.store.embedded.EmbeddedPostgres;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "demo",
        description =
                "Measures a small real job here, and a simulated cluster's day, through embedded Kafka and PostgreSQL.")
final class DemoCommand extends PartsCommand {
    /** Holds a buffer of 128 MiB, and keeps a core busy for a few seconds. */
    private static final List<String> JOB =
            List.of("sh", "-c", "dd if=/dev/zero bs=128M count=6 2>/dev/null | sha256sum >/dev/null");

    private static final String SIMULATED = "simulated";
    private static final long SEED = 7;
    private static final int LISTED = 8;

    @Mixin
    ReportOutput output = new ReportOutput();

    @Override
    int run(Parts parts) throws InterruptedException {
        Settings settings = parts.settings();
        Services services = parts.services();
        Style style = ReportOutput.style(settings, ReportOutput.STANDARD_OUTPUT);
        ZoneId zone = style.zone();
        Path directory = services.temporaryDirectory();
        Path recording = directory.resolve("recording");
        System.err.println("Measuring a real job: " + JOB.get(2));
        MeteredCommand job = new MeteredCommand(settings, List.of(), null);
        job.record(JOB, recording);
        if (job.exitCode().orElseThrow() != 0) {
            return job.exitCode().orElseThrow();
        }

        System.err.println("Passing it and a simulated day through Kafka and PostgreSQL");
        Instant dayStart = LocalDate.now(zone).minusDays(1).atStartOfDay(zone).toInstant();
        Instant dayEnd = LocalDate.now(zone).atStartOfDay(zone).toInstant();
        Cluster cluster = simulate(new Span(dayStart.toEpochMilli(), dayEnd.toEpochMilli()));
        Replay replay = new Replay();
        replay.add(records -> Recording.read(recording, records));
        replay.add(new Delivery(cluster, Duration.ofHours(1)).prompt()::forEach);
        PrivatePipeline pipeline = new PrivatePipeline(services, new Site(settings).rules(true));
        Database database = services.own(EmbeddedPostgres.start(directory.resolve("postgresql")))
                .database();
        replay.through(pipeline);
        new Store(pipeline.kafka(), database).catchUp();

        Queries queries = new Queries(database);
        List<JobReport> reports = new ArrayList<>();
        queries.jobs(JobFilter.ALL, null, true, reports::add);
        if (output.form() == Output.Format.TEXT) {
            Usage usage = queries.usage(new Usage.Question(Usage.By.PROJECT, dayStart, dayEnd, null, SIMULATED))
                    .read(style.prices());
            show(
                    reports,
                    UsageSheet.of(usage, List.of(), style),
                    style,
                    parts.home().directory("demo"));
        } else {
            output.print(reports, style, Program.OUT);
            output.finish(Program.OUT);
        }
        return 0;
    }

    private static void show(List<JobReport> reports, Sheet usage, Style style, Path pages) {
        List<JobReport> simulated = reports.stream()
                .filter(report -> report.getScheduler() != Scheduler.LOCAL)
                .toList();
        Sheet worst = ReportSheet.of(
                Collections.max(
                        simulated,
                        Comparator.comparingInt((JobReport report) ->
                                        report.getFindings().size())
                                .thenComparingInt(report -> report.getGpus().size())),
                style);
        PrintStream out = Program.OUT;
        out.println("\n== A real job, measured on this machine just now\n");
        reports.stream()
                .filter(report -> report.getScheduler() == Scheduler.LOCAL)
                .forEach(report -> out.print(Terminal.of(ReportSheet.of(report, style), style)));
        out.println("\n== Simulated: the last " + LISTED + " of a day's " + simulated.size() + " runs\n");
        out.print(JobList.GENERAL.text(simulated.subList(0, LISTED), style.zone()));
        out.println("\n== Simulated: the run with the most findings\n");
        out.print(Terminal.of(worst, style));
        out.println("\n== Simulated: where the day's energy went\n");
        out.print(Terminal.of(usage, style));
        try {
            out.println("\nAs pages: " + Files.writeString(pages.resolve("report.html"), Html.page(List.of(worst)))
                    + " and " + Files.writeString(pages.resolve("usage.html"), Html.page(List.of(usage))));
        } catch (IOException e) {
            throw Failure.of("cannot write the pages", e);
        }
        out.println("Next: jobmeter run -- YOUR COMMAND");
    }

    private static Cluster simulate(Span day) {
        Cluster cluster = Workload.generate(SIMULATED, day, SEED, 3, 4, 1, false);
        Random random = new Random(SEED);
        Stream.of(
                        Fault.COUNTER_RESET,
                        Fault.REBOOT,
                        Fault.GPU_OFF_THE_BUS,
                        Fault.MISSING_SAMPLES,
                        Fault.USE_OUTSIDE_JOBS)
                .forEach(fault -> fault.inject(cluster, random));
        return cluster;
    }
}
