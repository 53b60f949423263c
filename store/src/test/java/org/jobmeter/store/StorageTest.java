package org.jobmeter.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.apache.avro.Schema;
import org.jobmeter.schemas.JobReport;
import org.jobmeter.schemas.Prerequisites;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class StorageTest extends DatabaseTestBase {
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
    void noStatisticsAreGatheredOnTheSamplesArrays() throws SQLException {
        write(sample(T0, "1"));
        test.execute("ANALYZE");

        assertThat(test.rows("SELECT DISTINCT attname FROM pg_stats"))
                .contains("packed_at")
                .doesNotContain("gpu_offset_ms");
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
