package org.jobmeter.cli;

import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.jobmeter.cli.run.MeteredCommand;
import org.jobmeter.cli.service.Parts;
import org.jobmeter.cli.service.PrivatePipeline;
import org.jobmeter.cli.service.Replay;
import org.jobmeter.cli.service.Services;
import org.jobmeter.cli.settings.Setting;
import org.jobmeter.cli.settings.Settings;
import org.jobmeter.schemas.JobReport;
import org.jobmeter.schemas.Recording;
import org.jobmeter.store.Database;
import org.jobmeter.store.Queries;
import org.jobmeter.store.Store;
import org.jobmeter.store.embedded.EmbeddedPostgres;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "demo",
        description = "Measures a small real job on this machine, through embedded Kafka and PostgreSQL.")
final class DemoCommand extends BaseCommand {
    /** Holds a buffer of 128 MiB, and keeps a core busy for a few seconds. */
    private static final List<String> JOB =
            List.of("sh", "-c", "dd if=/dev/zero bs=128M count=6 2>/dev/null | sha256sum >/dev/null");

    @Mixin
    Output output = new Output();

    @Override
    int run(Parts parts) throws InterruptedException {
        Settings settings = parts.settings();
        Services services = parts.services();
        ZoneId zone = settings.zone();
        Path directory = services.temporaryDirectory();
        Path recording = directory.resolve("recording");
        System.err.println("Measuring a real job: " + JOB.get(2));
        MeteredCommand job = new MeteredCommand(settings.node(), List.of());
        job.record(JOB, recording);
        if (job.exitCode() != 0) {
            return job.exitCode();
        }

        System.err.println("Passing its samples through Kafka and PostgreSQL");
        Replay replay = new Replay();
        replay.add(records -> Recording.read(recording, records));
        PrivatePipeline pipeline = new PrivatePipeline(services, settings.rules(true));
        Database database = services.own(EmbeddedPostgres.start(directory.resolve("postgresql")))
                .database();
        replay.through(pipeline);
        new Store(pipeline.kafka(), database, settings.duration(Setting.STORE_SAMPLE_RETENTION)).catchUp();

        List<JobReport> reports = new ArrayList<>();
        new Queries(database).jobs(new Queries.Filter(null, null, null), null, true, reports::add);
        output.print(reports, zone, Jobmeter.OUT);
        return 0;
    }
}
