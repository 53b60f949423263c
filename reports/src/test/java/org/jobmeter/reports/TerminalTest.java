package org.jobmeter.reports;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import org.jobmeter.schemas.EnergyEvidence;
import org.jobmeter.schemas.EnergyMethod;
import org.jobmeter.schemas.GpuUsage;
import org.jobmeter.schemas.JobReport;
import org.jobmeter.schemas.JobState;
import org.jobmeter.schemas.Scheduler;
import org.jobmeter.schemas.SchedulerTotals;
import org.jobmeter.store.Prices;
import org.junit.jupiter.api.Test;

class TerminalTest {
    private static final ZoneId OSLO = ZoneId.of("Europe/Oslo");

    /** A synthetic run that shared its GPU for part of the time. */
    private static JobReport report() {
        Instant start = Instant.parse("2026-03-02T08:00:00Z");
        EnergyEvidence evidence = new EnergyEvidence(
                5_000_000L,
                45_000_000L,
                0,
                40_000_000L,
                0L,
                100.0,
                50.0,
                70.0,
                3_500_000L,
                1_750_000L,
                20_000_000L,
                16_000_000L,
                50.0);
        GpuUsage gpu = GpuUsage.newBuilder()
                .setHost("n1")
                .setUuid("GPU-3622f703-248a")
                .setModel("H100")
                .setSeconds(100)
                .setGpuHours(75 / 3600.0)
                .setEnergyJoules(34_250.0)
                .setEnergyMethod(EnergyMethod.COUNTER)
                .setEnergyEstimated(true)
                .setEvidence(evidence)
                .build();
        return JobReport.newBuilder()
                .setRunId("c/42/1/2")
                .setCluster("c")
                .setJobId("42")
                .setRevision(2)
                .setComplete(true)
                .setIssuedAt(start.plusSeconds(101))
                .setScheduler(Scheduler.SLURM)
                .setUser("user1")
                .setJobName("train")
                .setState(JobState.COMPLETED)
                .setExitCode(0)
                .setStartedAt(start)
                .setEndedAt(start.plusSeconds(100))
                .setRunSeconds(100.0)
                .setHosts(List.of("n1"))
                .setCores(8)
                .setGpuCount(1)
                .setCpuSeconds(775.0)
                .setCoreSeconds(800.0)
                .setCpuEfficiency(0.96875)
                .setSchedulerTotals(
                        SchedulerTotals.newBuilder().setCpuSeconds(770.0).build())
                .setGpuEnergyJoules(34_250.0)
                .setGpuHours(75 / 3600.0)
                .setGpus(List.of(gpu))
                .setCoverage(1.0)
                .build();
    }

    private static String text(JobReport report) {
        Style style = new Style(OSLO, Prices.NONE, false);
        return Terminal.of(ReportSheet.of(report, style), style);
    }

    @Test
    void showsWhatIsKnownAndCallsTheRestUnknown() {
        assertThat(text(report())).isEqualTo("""
                Job 42 (train): COMPLETED, exit code 0
                  user user1, cluster c

                  No findings: too short a run to judge.

                  GPU         unknown
                  CPU         ███████████████████·  96.9 % of 8 cores: 0:12:55 of CPU time
                  Memory      unknown

                  Started     2026-03-02 09:00:00, ran 0:01:40
                  Allocated   8 cores and 1 GPU on n1
                  GPU-hours   0.0208
                  GPU energy  34250 J (boards only)
                  Coverage    100.0 % (complete, revision 2)

                  HOST  GPU           MODEL     HELD      USE      SMS  MEMORY PEAK   ENERGY  METHOD
                  n1    GPU-3622f703  H100   0:01:40  unknown  unknown      unknown  34250 J  counter, split (estimate)
                """);
    }

    @Test
    void lsfsSummaryHasTheDeltaOfMemoryAndADashForWhatIsUnknown() {
        JobReport report = report();
        report.setMemoryPeakBytes(2265L << 20);
        report.setMemoryRequestedBytes(131072L << 20);

        assertThat(LsfReport.of(report))
                .contains(
                        "    Max Memory :                                 2265 MB\n",
                        "    Delta Memory :                               128807.00 MB\n",
                        "    Max Swap :                                   -\n");
    }

    @Test
    void aJobsNameStaysText() {
        JobReport report = report();
        report.setJobName("a\u001b[2J\nb\u009b$1");

        assertThat(List.of(text(report), JobList.GENERAL.text(List.of(report), OSLO)))
                .allSatisfy(text -> assertThat(text).contains("a\\u001b[2J\\u000ab\\u009b$1"));
    }

    @Test
    void theExplanationHasWhatItTakesToRedoTheFigures() {
        String text = Explanation.of(report(), List.of(report()), OSLO).replaceAll(" +", " ");

        assertThat(text)
                .contains(
                        "Counter 5000000 mJ at the start and 45000000 mJ at the end: a difference of 40000000 mJ",
                        "held alone 16500000 1.0000 16500000",
                        "idle draw 3500000 0.5000 1750000",
                        "above idle 20000000 0.8000 16000000",
                        "Charged 34250.000 J",
                        "CPU time (s) unknown 770.000 775.000",
                        "CPU efficiency = 775.000 s / 800.000 core-seconds = 96.9 %",
                        "2 2026-03-02 09:01:41 yes 100.0 %");
    }

    @Test
    void aLongNameIsCutBetweenItsCharacters() {
        JobReport report = report();
        report.setJobName("🚀".repeat(30));

        assertThat(JobList.GENERAL.text(List.of(report), OSLO)).contains(" " + "🚀".repeat(21) + "... ");
    }
}
