package org.jobmeter.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.jobmeter.schemas.EnergyEvidence;
import org.jobmeter.schemas.EventKind;
import org.jobmeter.schemas.Finding;
import org.jobmeter.schemas.Gauge;
import org.jobmeter.schemas.Gpu;
import org.jobmeter.schemas.GpuHealth;
import org.jobmeter.schemas.GpuReading;
import org.jobmeter.schemas.GpuUsage;
import org.jobmeter.schemas.GpuUse;
import org.jobmeter.schemas.HostUsage;
import org.jobmeter.schemas.Job;
import org.jobmeter.schemas.JobEvent;
import org.jobmeter.schemas.JobReading;
import org.jobmeter.schemas.JobReport;
import org.jobmeter.schemas.JobState;
import org.jobmeter.schemas.LedgerAccount;
import org.jobmeter.schemas.LedgerLine;
import org.jobmeter.schemas.LedgerPeriod;
import org.jobmeter.schemas.MigReading;
import org.jobmeter.schemas.NodeSample;
import org.jobmeter.schemas.Prerequisites;
import org.jobmeter.schemas.Reading;
import org.jobmeter.schemas.RunId;
import org.jobmeter.schemas.Scheduler;
import org.jobmeter.schemas.Severity;
import org.jobmeter.schemas.Timeline;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("database")
class DatabaseTest {
    private static final Instant T0 = Instant.parse("2026-03-02T08:00:00Z");

    private TestDatabase test;
    private Queries queries;

    @BeforeEach
    void migrate() throws Exception {
        test = TestDatabase.create();
        test.database().migrate();
        queries = new Queries(test.database());
    }

    private static Job job(String id, String user) {
        return Job.newBuilder()
                .setCluster("c")
                .setScheduler(Scheduler.SLURM)
                .setJobId(id)
                .setNodeJobId(id)
                .setUser(user)
                .setStartedAt(T0)
                .build();
    }

    /** A synthetic run of half an hour on one GPU. */
    private static JobReport report(String id, String user, int revision, Double joules) {
        GpuUsage gpu = GpuUsage.newBuilder()
                .setHost("N1.example.org")
                .setUuid(joules == null ? null : "GPU-" + id)
                .setSeconds(1800)
                .setGpuHours(0.5)
                .setEnergyJoules(joules)
                .setModel("H100")
                .setEvidence(
                        joules == null
                                ? null
                                : EnergyEvidence.newBuilder()
                                        .setKnownSeconds(1800)
                                        .build())
                .build();
        return JobReport.newBuilder()
                .setRunId(RunId.of(job(id, user)))
                .setCluster("c")
                .setJobId(id)
                .setUser(user)
                .setRevision(revision)
                .setIssuedAt(T0.plusSeconds(1800L + revision))
                .setScheduler(Scheduler.SLURM)
                .setState(JobState.COMPLETED)
                .setStartedAt(T0)
                .setEndedAt(T0.plusSeconds(1800))
                .setGpuEnergyJoules(joules)
                .setGpus(List.of(gpu))
                .setHostUsage(List.of(
                        HostUsage.newBuilder().setHost("n1").setCoverage(1).build()))
                .setFindings(List.of(Finding.newBuilder()
                        .setCode("GPU_UNUSED")
                        .setSeverity(Severity.HINT)
                        .setEvidence("e")
                        .build()))
                .setTimelines(List.of(new Timeline("cpu_cores", null, null, T0, 60L, Arrays.asList(1.5f, null))))
                .build();
    }

    private static LedgerPeriod period(String id, String user, int quarter, int seconds, long runMillijoules) {
        Instant start = T0.plusSeconds(900L * quarter);
        return new LedgerPeriod(
                "c",
                "n1",
                "GPU-" + id,
                "H100",
                start,
                start.plusSeconds(seconds),
                runMillijoules + 7,
                List.of(
                        new LedgerLine(
                                LedgerAccount.RUN,
                                RunId.of(job(id, user)),
                                runMillijoules,
                                (double) seconds,
                                0.0,
                                90.0,
                                false),
                        new LedgerLine(LedgerAccount.UNALLOCATED, null, 7L, 0.0, 0.0, null, false)));
    }

    private static NodeSample sample(Instant at, String... jobIds) {
        GpuReading gpu = GpuReading.newBuilder()
                .setGpu(1)
                .setEnergyMillijoules(1_300_000_000_001L)
                .setPowerWatts(new Gauge(300.5f, 400f, 300.5f))
                .setHealth(GpuHealth.newBuilder().setXids(List.of(48, 79)).build())
                .setMigInstances(List.of(new MigReading(3, new Gauge(5f, 6f, 4f), 9L)))
                .setUses(Stream.of(jobIds)
                        .map(id -> new GpuUse(id, null, 5L, 50f))
                        .toList())
                .build();
        List<JobReading> jobs = Stream.of(jobIds)
                .map(id -> JobReading.newBuilder()
                        .setNodeJobId(id)
                        .setInstance(1)
                        .setCpuMicroseconds(42L)
                        .build())
                .toList();
        return NodeSample.newBuilder()
                .setCluster("c")
                .setHost("n1.example.org")
                .setCollectorId("a")
                .setSequence(1)
                .setIntervalMs(1000)
                .setGpus(List.of(
                        Gpu.newBuilder().setUuid("GPU-a").build(),
                        Gpu.newBuilder().setUuid("GPU-b").setMinor(4).build()))
                .setReadings(List.of(
                        new Reading(
                                at.toEpochMilli(),
                                1,
                                List.of(GpuReading.newBuilder().setGpu(0).build()),
                                List.of()),
                        new Reading(at.toEpochMilli() + 1500, 1, List.of(gpu), jobs)))
                .build();
    }

    private void write(Consumer<Batch> content) {
        Batch batch = new Batch(false);
        content.accept(batch);
        batch.write(test.database());
    }

    private void write(NodeSample... samples) throws SQLException {
        try (Connection connection = test.database().connect()) {
            Samples writer = new Samples(connection);
            for (NodeSample sample : samples) {
                writer.add(sample, T0.toEpochMilli());
            }
            writer.write();
            connection.commit();
        }
    }

    private void writeJob(String id, String user) {
        write(batch -> {
            batch.add(JobEvent.newBuilder()
                    .setKind(EventKind.STARTED)
                    .setAt(T0)
                    .setJob(job(id, user))
                    .build());
            batch.add(report(id, user, 1, 3.0));
            batch.add(period(id, user, 0, 900, 1000));
            batch.add(period(id, user, 1, 900, 2000));
        });
    }

    private List<JobReport> jobs() {
        List<JobReport> reports = new ArrayList<>();
        queries.jobs(JobFilter.ALL, null, true, reports::add);
        return reports;
    }

    @Test
    void aReportComesBackAsItWentInAndTheViewHasEachOfItsFields() throws SQLException {
        JobReport report = report("1", "user1", 1, 1234.567);
        report.setJobName("'); DROP TABLE runs; -- \\u0000 \"é\n");
        write(batch -> batch.add(report));

        assertThat(jobs()).containsExactly(report);
        assertThat(test.rows("SELECT hosts = '{}' FROM jobmeter.job_reports")).containsExactly("t");
        assertThat(
                        test.rows(
                                "SELECT column_name FROM information_schema.columns WHERE table_name = 'job_reports' ORDER BY ordinal_position"))
                .startsWith(JobReport.getClassSchema().getFields().stream()
                        .map(Schema.Field::name)
                        .toArray(String[]::new));
        assertThat(test.rows("SELECT value, extract(epoch FROM at - '" + T0 + "')::int FROM jobmeter.job_timelines"))
                .containsExactly("1.5|0", "null|60");
    }

    @Test
    void aNulInANameCostsOnlyThatCharacter() {
        JobReport report = report("1", "user1", 1, null);
        report.setJobName("a\0b");
        write(batch -> batch.add(report));

        assertThat(jobs()).extracting(JobReport::getJobName).containsExactly("a\uFFFDb");
    }

    @Test
    void theHighestMeasuredRevisionStandsWhateverTheOrderAndHoweverOften() {
        JobReport imported = report("1", "user1", 9, null);
        imported.setImported(true);
        for (JobReport report : List.of(
                report("1", "user1", 2, 20.0),
                imported,
                report("1", "user1", 1, 10.0),
                report("1", "user1", 2, 20.0))) {
            write(batch -> List.of(report, report).forEach(batch::add));
        }

        assertThat(jobs()).extracting(JobReport::getGpuEnergyJoules).containsExactly(20.0);
        assertThat(queries.revisions(imported.getRunId()))
                .extracting(JobReport::getRevision)
                .containsExactly(9, 1, 2);
    }

    @Test
    void aLiveRunGivesWayToItsReport() {
        JobReport live = report("1", "user1", 0, 1.0);
        write(batch -> batch.addLive(live.getRunId(), live));
        assertThat(jobs()).containsExactly(live);

        write(batch -> batch.add(report("1", "user1", 1, 2.0)));
        assertThat(jobs()).extracting(JobReport::getRevision).containsExactly(1);
    }

    @Test
    void aLedgerPeriodOnlyMovesForward() throws SQLException {
        for (int seconds : List.of(300, 900, 300)) {
            write(batch -> batch.add(period("1", "user1", 0, seconds, seconds)));
        }

        assertThat(test.rows("SELECT account, energy_millijoules FROM jobmeter.gpu_ledger ORDER BY 1"))
                .containsExactly("RUN|900", "UNALLOCATED|7");
    }

    @Test
    void samplesAreStoredOnceAndReadBackWithTheirUnknowns() throws SQLException {
        write(sample(T0, "1"), sample(T0, "1"));
        write(sample(T0, "1"));

        assertThat(
                        test.rows(
                                "SELECT host, gpu_uuid, extract(epoch FROM at - packed_at)::real, energy_millijoules, power_watts, power_watts_max, power_watts_min, utilization, xids FROM jobmeter.gpu_samples ORDER BY at"))
                .containsExactly(
                        "n1|GPU-a|0|null|null|null|null|null|null",
                        "n1|GPU-b|1.5|1300000000001|300.5|400|300.5|null|{48,79}");
        assertThat(test.rows("SELECT node_job_id, cpu_microseconds, memory_peak_bytes FROM jobmeter.job_samples"))
                .containsExactly("1|42|null");
        assertThat(test.rows("SELECT gpu_instance_id, sm_active_min FROM jobmeter.mig_samples"))
                .containsExactly("3|4");
        assertThat(test.rows("SELECT uuid, minor FROM jobmeter.gpus ORDER BY 1"))
                .containsExactly("GPU-a|null", "GPU-b|4");
    }

    @Test
    void oldSamplesExpireAndReportsStay() throws SQLException {
        writeJob("1", "user1");
        write(sample(T0), sample(T0.plus(Duration.ofDays(40))));

        test.execute("CALL jobmeter_data.tend_samples('" + T0.plus(Duration.ofDays(10)) + "')");

        assertThat(test.rows("SELECT DISTINCT packed_at > '2026-04-01' FROM jobmeter.gpu_samples"))
                .containsExactly("t");
        assertThat(jobs()).hasSize(1);
    }

    private Usage usage(Usage.By by, int fromSecond, Instant asOf, Prices prices) {
        return queries.usage(new Usage.Question(by, T0.plusSeconds(fromSecond), T0.plus(Duration.ofDays(2)), asOf, "c"))
                .read(prices);
    }

    @Test
    void usageSplitsAtThePeriodsEdgeAndCountsHoursThatNoHostBooked() {
        writeJob("1", "user1");
        write(batch -> batch.add(report("2", "user2", 1, null)));

        Usage usage = usage(Usage.By.USER, 900, null, Prices.NONE);

        assertThat(usage.groups())
                .containsExactly(
                        new Usage.Group("user1", 1, 0.25, 0.025, 2.0, 0, null, null, true),
                        new Usage.Group("user2", 1, 0.25, null, null, 0.25, null, null, true));
        assertThat(usage.reconciliation()).isEqualTo(new Usage.Reconciliation(2000, 7, 0, 0, 2007));
        assertThat(usage(Usage.By.USER, 450, null, Prices.NONE).total().energy_joules())
                .isEqualTo(2.5);
        assertThat(usage(Usage.By.HOST, 0, null, Prices.NONE).groups())
                .extracting(Usage.Group::name, Usage.Group::runs, Usage.Group::gpu_hours)
                .containsExactly(tuple("n1", 2L, 1.0));
    }

    @Test
    void aRunThatCrossesANewRateIsCountedOnceAndPricedInParts() {
        writeJob("1", "user1");
        Prices prices = new Prices(
                "",
                List.of(new Prices.Rate(Instant.EPOCH, "", 4), new Prices.Rate(T0.plusSeconds(900), "H100", 8)),
                List.of(),
                List.of(),
                List.of());

        assertThat(usage(Usage.By.USER, 0, null, prices).total())
                .extracting(Usage.Group::runs, Usage.Group::cost)
                .containsExactly(1L, 3.0);
        assertThat(prices.bill(report("1", "user1", 1, 3.0)).cost()).isEqualTo(3.0);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 900})
    void anInvoiceIsMadeAgainAsItWasWhateverHasComeSince(int fromSecond) throws SQLException {
        write(batch -> {
            for (String id : List.of("1", "2")) {
                batch.add(JobEvent.newBuilder()
                        .setKind(EventKind.STARTED)
                        .setAt(T0)
                        .setJob(job(id, "user" + id))
                        .build());
                batch.add(period(id, "user" + id, 0, 900, 1000));
                batch.add(period(id, "user" + id, 1, 300, 500));
            }
            batch.add(report("1", "user1", 1, 1.5));
            batch.addLive(RunId.of(job("2", "user2")), report("2", "user2", 0, 1.5));
        });
        Usage invoice = usage(Usage.By.USER, fromSecond, null, Prices.NONE);
        Instant then = Instant.parse(test.rows("SELECT to_json(now() AT TIME ZONE 'UTC') #>> '{}' || 'Z'")
                .get(0));

        write(batch -> {
            for (String id : List.of("1", "2", "3")) {
                batch.add(period(id, "user" + id, 1, 900, 2000));
                batch.add(report(id, "user" + id, 2, 3.0));
            }
        });

        Usage again = usage(Usage.By.USER, fromSecond, then, Prices.NONE);
        assertThat(again.groups()).hasSize(2).isEqualTo(invoice.groups());
        assertThat(again.reconciliation()).isEqualTo(invoice.reconciliation());
        assertThat(usage(Usage.By.USER, fromSecond, null, Prices.NONE).total().energy_joules())
                .isEqualTo(fromSecond == 0 ? 9 : 6);
    }

    @Test
    void aUserSeesOnlyTheirOwnJobsThroughEveryViewAndAReaderSeesAll() throws SQLException {
        String user = "user_" + UUID.randomUUID().toString().substring(0, 8);
        writeJob("1", user);
        writeJob("2", "somebody");
        write(batch -> Map.of("3", user, "4", "somebody")
                .forEach((id, owner) -> batch.addLive(id, report(id, owner, 0, 1.0))));
        write(sample(T0, "1", "2"));
        try (Outbox outbox = new Outbox(test.database(), T0)) {
            List.of(user, "somebody")
                    .forEach(owner -> outbox.post(new Outbox.Letter(owner, owner, "", "", ByteBuffer.allocate(1))));
            outbox.commit();
        }
        test.execute("CREATE ROLE " + user);
        String become = "SET ROLE " + user;
        List<String> owned = test.rows(
                "SELECT table_name FROM information_schema.columns WHERE table_schema = 'jobmeter' AND column_name = 'user'");
        List<String> others = new ArrayList<>(test.rows("SELECT viewname FROM pg_views WHERE schemaname = 'jobmeter'"));
        others.removeAll(owned);

        assertThat(owned).hasSize(18).allSatisfy(view -> assertThat(
                        test.rows(become, "SELECT DISTINCT \"user\" FROM jobmeter." + view))
                .containsExactly(user));
        assertThat(others)
                .containsExactlyInAnyOrder(
                        "gpus",
                        "gpu_incidents",
                        "gpu_availability",
                        "collectors",
                        "bridges",
                        "gpu_periods",
                        "gpu_totals",
                        "gpu_power",
                        "clusters",
                        "consumers",
                        "gpu_samples",
                        "mig_samples",
                        "dead_letters");
        assertThat(List.of("gpu_periods", "gpu_totals", "gpu_samples", "mig_samples"))
                .allSatisfy(view ->
                        assertThat(test.rows(become, "TABLE jobmeter." + view)).isEmpty());
        assertThatThrownBy(() -> test.rows(become, "TABLE jobmeter_data.runs"))
                .hasMessageContaining("permission denied");

        test.execute("GRANT USAGE ON SCHEMA jobmeter_data TO " + user);
        assertThat(owned)
                .allSatisfy(view -> assertThat(test.rows(become, "SELECT DISTINCT \"user\" FROM jobmeter." + view))
                        .contains(user, "somebody"));
        assertThatThrownBy(() -> test.rows(become, "DELETE FROM jobmeter.job_reports"))
                .hasMessageContaining("permission denied");
    }

    @Test
    @Tag("testbed")
    void onTimescaleTheTablesThatGrowAreHypertables() throws SQLException {
        Prerequisites.require(
                !test.rows("SELECT 1 FROM pg_available_extensions WHERE name = 'timescaledb'")
                        .isEmpty(),
                "TimescaleDB");

        assertThat(test.rows("SELECT hypertable_name FROM timescaledb_information.hypertables"))
                .containsExactlyInAnyOrder("node_samples", "ledger_periods", "ledger_lines", "job_events");
    }
}
