package org.jobmeter.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.awaitility.Awaitility.await;
import static org.jobmeter.cli.Testbed.awaitRuns;
import static org.jobmeter.cli.Testbed.awaitState;
import static org.jobmeter.cli.Testbed.sbatch;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.jobmeter.cli.service.EmbeddedKafka;
import org.jobmeter.schemas.EdgeMethod;
import org.jobmeter.schemas.FreePort;
import org.jobmeter.schemas.HostUsage;
import org.jobmeter.schemas.JobReport;
import org.jobmeter.simulator.Cluster;
import org.jobmeter.simulator.Host;
import org.jobmeter.simulator.Span;
import org.jobmeter.store.TestDatabase;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The four services as separate processes, on a broker and a TimescaleDB that are not their own. */
@Tag("testbed")
class ServicesIT extends ProgramTestBase {
    private EmbeddedKafka broker;

    @AfterEach
    void stopBroker() {
        if (broker != null) {
            broker.close();
        }
    }

    @Test
    void aViewerLogsInByPeerWithNoPassword() throws Exception {
        Testbed.require();
        TestDatabase database = TestDatabase.withRoles();
        Span span = Simulated.lastHours(1);
        Cluster cluster = new Cluster("c", span, 1);
        Host host = cluster.host("n1", 1);
        for (String user : List.of("root", "user1")) {
            cluster.run("job-of-" + user, new Span(span.fromMs() + 60_000, span.toMs() - 60_000))
                    .owned(user, "project1", "train")
                    .on(host);
        }
        Simulated.store(cluster, database.asWriter());
        String name = database.rows("SELECT current_database()").get(0);
        Path root = Path.of(System.getenv("TESTBED_ROOT"));
        Path rules = Path.of(root + database.rows("SHOW hba_file").get(0));
        Files.writeString(rules, "local " + name + " all peer\n" + Files.readString(rules));
        database.execute("CREATE ROLE root LOGIN IN ROLE jobmeter_viewer; SELECT pg_reload_conf()");
        jobmeter.with(
                "JOBMETER_DATABASE_URL",
                "jdbc:postgresql://localhost/" + name
                        + "?socketFactory=org.newsclub.net.unix.AFUNIXSocketFactory$FactoryArg&socketFactoryArg=" + root
                        + "/run/postgresql/.s.PGSQL.5432");

        assertThat(jobmeter.start("jobs", "--format", "json").succeeds().reports())
                .extracting(JobReport::getJobId)
                .containsExactly("job-of-root");
        Launcher.Started asAnother = jobmeter.start("jobs", "--set", "database.user=jobmeter_reader");
        assertThat(asAnother.exitCode()).isEqualTo(1);
        assertThat(asAnother.err()).contains("Peer authentication failed");
    }

    @Test
    void aJobKeepsItsFullEnergyThoughTheBrokerStopsAndTheCollectorIsKilled() throws Exception {
        Testbed.require();
        jobmeter.withGpus(Testbed.GPUS);
        TestDatabase database = TestDatabase.create();
        int port = FreePort.find();
        broker = EmbeddedKafka.start(directory.resolve("broker"), port);
        List<String> settings = new ArrayList<>(List.of(
                "cluster=site",
                "scheduler=slurm",
                "topics.partitions=3",
                "collect.interval=1s",
                "collect.send-interval=1s",
                "database.url=" + database.url()));
        broker.clientProperties().forEach((key, value) -> settings.add("kafka." + key + "=" + value));
        Files.write(Files.createDirectories(jobmeter.home()).resolve("jobmeter.properties"), settings);
        // In the order in which each has to wait for the next.
        Launcher.Started collector = jobmeter.start("collect");
        List<Launcher.Started> services =
                List.of(jobmeter.start("store"), jobmeter.start("bridge"), jobmeter.start("account"));
        for (Launcher.Started service : services) {
            service.prints("ready");
        }

        Path release = Testbed.work().resolve(UUID.randomUUID().toString());
        String job = sbatch("--gres=gpu:2", "until [ -e " + release + " ]; do sleep 0.1; done");
        jobmeter.awaitJobs(jobs ->
                jobs.stream().anyMatch(live -> live.getJobId().equals(job) && live.getGpuEnergyJoules() != null));
        broker.close();
        Path spool = jobmeter.home().resolve("spool");
        await().atMost(Launcher.PATIENCE).until(() -> spool.toFile().list().length > 5);
        collector.signal("KILL").exitCode();
        Thread.sleep(4000); // A gap of over three intervals.
        jobmeter.start("collect").prints("ready");
        Files.createFile(release);
        awaitState(job, "COMPLETED");
        broker = EmbeddedKafka.start(directory.resolve("broker"), port);

        JobReport report = awaitRuns(jobmeter, job, 1).get(0);

        assertThat(report.getCluster()).isEqualTo("site");
        assertThat(report.getHostUsage().get(0))
                .extracting(HostUsage::getStartMethod, HostUsage::getEndMethod)
                .containsOnly(EdgeMethod.BOUNDARY_SAMPLE);
        assertThat(windowSeconds(report)).isCloseTo(report.getRunSeconds(), within(1.5));
        assertThat(report.getGpuEnergyJoules()).isCloseTo(300 * windowSeconds(report), withinPercentage(0.5));
        assertThat(report.getGpuEnergyCoverage()).isEqualTo(1);
        assertThat(report.getCoverage()).isLessThan(1);
        await().atMost(Launcher.PATIENCE).untilAsserted(() -> assertThat(database.rows(
                        "SELECT sum(energy_millijoules) FROM jobmeter.gpu_ledger WHERE job_id = '" + job + "'"))
                .containsExactly(Long.toString(Math.round(report.getGpuEnergyJoules() * 1000))));
        assertThat(database.rows(
                        "SELECT count(*) = count(DISTINCT (at, gpu_uuid)), count(*) > 20 FROM jobmeter.gpu_samples"))
                .containsExactly("t|t");
        for (Launcher.Started service : services) {
            assertThat(service.signal("TERM").succeeds().err()).doesNotContain("\tat ");
        }
    }
}
