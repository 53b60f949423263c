package org.jobmeter.store;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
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
import org.jobmeter.schemas.Reading;
import org.jobmeter.schemas.RunId;
import org.jobmeter.schemas.Scheduler;
import org.jobmeter.schemas.Severity;
import org.jobmeter.schemas.Timeline;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;

/** A migrated database for each test, and synthetic records to write to it. */
@Tag("database")
abstract class DatabaseTestBase {
    static final Instant T0 = Instant.parse("2026-03-02T08:00:00Z");

    TestDatabase test;
    Queries queries;

    @BeforeEach
    void migrate() throws Exception {
        test = TestDatabase.create();
        test.database().migrate();
        queries = new Queries(test.database());
    }

    static Job job(String id, String user) {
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
    static JobReport report(String id, String user, int revision, Double joules) {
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

    static LedgerPeriod period(String id, String user, int quarter, int seconds, long runMillijoules) {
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

    static NodeSample sample(Instant at, String... jobIds) {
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

    void write(Consumer<Batch> content) {
        Batch batch = new Batch(false);
        content.accept(batch);
        batch.write(test.database());
    }

    void write(NodeSample... samples) throws SQLException {
        try (Connection connection = test.database().connect()) {
            Samples writer = new Samples(connection);
            for (NodeSample sample : samples) {
                writer.add(sample, T0.toEpochMilli());
            }
            writer.write();
            connection.commit();
        }
    }

    void writeJob(String id, String user) {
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

    List<JobReport> jobs() {
        List<JobReport> reports = new ArrayList<>();
        queries.jobs(JobFilter.ALL, null, true, reports::add);
        return reports;
    }
}
