package org.jobmeter.streams.finding;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;
import static org.jobmeter.schemas.Scheduler.LSF;
import static org.jobmeter.schemas.Scheduler.SLURM;
import static org.jobmeter.streams.finding.Synthetic.GIB;
import static org.jobmeter.streams.finding.Synthetic.MIB;

import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jobmeter.schemas.Caveat;
import org.jobmeter.schemas.Finding;
import org.jobmeter.schemas.HealthSummary;
import org.jobmeter.schemas.JobState;
import org.jobmeter.schemas.Percentages;
import org.jobmeter.schemas.RequestScope;
import org.jobmeter.schemas.Scheduler;
import org.jobmeter.schemas.Severity;
import org.jobmeter.schemas.Timeline;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** What is found, and the lines that mend it. */
class AdviceTest {
    @Test
    void aBusyJobThatHoardsMemoryGetsOnlyAFigureForEachSlot() {
        Synthetic run = new Synthetic(LSF)
                .cpu(8, 24524, 3163)
                .memory(2265 * MIB, 131072 * MIB)
                .with(it -> it.host.setThreads(57));

        assertThat(run.report.getCpuEfficiency()).isCloseTo(0.969, within(0.0005));
        assertThat(run.codes()).containsExactly("MEMORY_OVER_REQUESTED");
        assertThat(run.findings().get(0).getFigures()).containsEntry("unused_bytes", 128807.0 * MIB);
        assertThat(run.lines()).containsExactly("#BSUB -R \"rusage[mem=350MB]\"");
    }

    @Test
    void halfOf24CoresSuggests12AndTwiceTheMemoryForEach() {
        Synthetic run = new Synthetic(LSF).cpu(24, 0.496 * 24 * 88136, 88136).memory(40 * GIB, 48 * GIB);

        assertThat(run.codes()).containsExactly("CPU_LOW_EFFICIENCY");
        assertThat(run.lines())
                .containsExactly("#BSUB -n 12", "#BSUB -R \"span[hosts=1]\"", "#BSUB -R \"rusage[mem=4GB]\"");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            LSF   | SLOT | 1048576    |                      | '#BSUB -R "rusage[mem=150MB]"'
            LSF   | SLOT | 1073741824 |                      | '#BSUB -R "rusage[mem=1GB]"'
            LSF   | JOB  | 1024       | rusage[mem=160G/job] | '#BSUB -R "rusage[mem=1000MB/job]"'
            LSF   |      | 1048576    |                      |
            SLURM | HOST |            |                      | '#SBATCH --mem=1000M'
            SLURM | SLOT |            |                      | '#SBATCH --mem-per-cpu=150M'
            """)
    void eightHundredMegabytesOf160GigabytesIsFlaggedInTheSitesOwnTerms(
            Scheduler scheduler, RequestScope scope, Long unit, String requirement, String line) {
        Synthetic run = new Synthetic(scheduler).memory(804 * MIB, 160 * GIB);
        run.request.setMemoryScope(scope);
        run.request.setMemoryUnitBytes(unit);
        run.request.setRequirement(requirement);

        assertThat(run.codes()).containsExactly("MEMORY_OVER_REQUESTED");
        assertThat(run.lines()).isEqualTo(Stream.ofNullable(line).toList());
    }

    @Test
    void allFindingsOfAReportGiveTheSameLinesAndLeaveTimeForFewerCores() {
        Synthetic run = new Synthetic(SLURM)
                .cpu(16, 4 * 3600, 3600)
                .memory(GIB, 64 * GIB)
                .with(it -> it.request.setTimeLimitSeconds(24 * 3600L));

        assertThat(run.codes()).containsExactly("CPU_LOW_EFFICIENCY", "MEMORY_OVER_REQUESTED", "TIME_OVER_REQUESTED");
        assertThat(run.lines())
                .containsExactly(
                        "#SBATCH --ntasks=1",
                        "#SBATCH --cpus-per-task=4",
                        "#SBATCH --mem-per-cpu=350M",
                        "#SBATCH --time=4:00:00");

        run.request.setTimeLimitSeconds(4000L);
        assertThat(run.lines()).contains("#SBATCH --time=2:30:00");
        run.report.setTimelines(List.of(new Timeline("cpu_cores", null, null, Instant.EPOCH, 60L, List.of(4f, 4f))));
        assertThat(run.lines()).as("where it never used more than four").noneMatch(line -> line.contains("time"));
    }

    @ParameterizedTest
    @CsvSource({"16, --cpus-per-task=6", "1, --ntasks=6", "4, --cpus-per-task=2"})
    void coresAreCutInTheOptionThatTheJobUsed(int coresPerTask, String option) {
        Synthetic run = new Synthetic(SLURM).cpu(16, 5.5 * 3600, 3600);
        run.request.setCoresPerTask(coresPerTask);
        run.request.setMemoryScope(RequestScope.HOST);

        assertThat(run.lines()).containsExactly("#SBATCH " + option);
    }

    @ParameterizedTest
    @CsvSource({"30, 12", "9, 38", "0, 48"})
    void memoryIsNoLessThanTheKernelsPeakUnlessCacheExplainsIt(long cacheGib, long suggestedGib) {
        Synthetic run = new Synthetic(SLURM).memory(10 * GIB, 200 * GIB);
        run.request.setMemoryScope(RequestScope.HOST);
        run.host.setMemoryWithCachePeakBytes(40 * GIB);
        run.host.setCachePeakBytes(cacheGib == 0 ? null : cacheGib * GIB);

        assertThat(run.lines()).containsExactly("#SBATCH --mem=" + suggestedGib + "G");
    }

    @Test
    void whereMemorysScopeIsUnknownFewerCoresComeWithACautionAndNoFigure() {
        Synthetic run = new Synthetic(LSF).cpu(8, 3500, 3600).with(it -> it.request.setMemoryScope(null));

        assertThat(run.codes()).containsExactly("CPU_SERIAL");
        assertThat(run.lines()).containsExactly("#BSUB -n 1", "#BSUB -R \"span[hosts=1]\"");
        assertThat(run.findings().get(0).getAdvice()).endsWith("still gets 14.4 GiB.");
    }

    @Test
    void gpusThatDidNothingAreDroppedAndTheOtherOptionsKept() {
        assertThat(new Synthetic(SLURM).gpus(0).lines()).containsExactly("#SBATCH --gres=none");
        assertThat(new Synthetic(SLURM).gpus(90, 0, 0, 0).lines()).containsExactly("#SBATCH --gres=gpu:1");
        assertThat(new Synthetic(LSF)
                        .gpus(90, 80, 0)
                        .with(it -> it.request.setGpuRequirement("num=3:mode=exclusive_process:mps=no:gmodel=A100"))
                        .lines())
                .containsExactly("#BSUB -gpu \"num=2:mode=exclusive_process:gmodel=A100\"");
    }

    @Test
    void aGpuThatTheProgramOpenedIsFlaggedAndNotTakenAway() {
        Synthetic run = new Synthetic(SLURM).gpus(0).with(it -> it.gpu().setMemoryPeakBytes(30 * GIB));

        assertThat(run.codes()).containsExactly("GPU_UNUSED");
        assertThat(run.lines()).isEmpty();
    }

    @Test
    void fewerGpusAreSuggestedOnlyAsFarAsTheirMemoryAllows() {
        Synthetic run = new Synthetic(SLURM).gpus(5, 5, 5, 5);
        assertThat(run.lines()).containsExactly("#SBATCH --gres=gpu:2");

        run.gpu().setMemoryPeakBytes(null);
        assertThat(run.codes()).containsExactly("GPU_LOW_UTILIZATION");
        assertThat(run.lines()).isEmpty();
    }

    @Test
    void aSmallModelIsSentToTheSmallestGpuThatHoldsIt() {
        Synthetic run = new Synthetic(SLURM).gpus(60);
        run.gpu().setMemoryPeakBytes(9 * GIB);
        run.gpu().setSmActive(new Percentages(8.0, null, null));

        assertThat(run.codes()).containsExactly("GPU_TOO_LARGE");
        assertThat(run.lines()).containsExactly("#SBATCH --gres=gpu:l4:1");
    }

    @ParameterizedTest
    @CsvSource({"1, mode=exclusive_process", "8, mode=shared:j_exclusive=yes"})
    void sharedModeIsMendedWithoutLockingOutTheJobsOwnProcesses(int cores, String options) {
        Synthetic run = new Synthetic(LSF).cpu(cores, cores * 3500, 3600).gpus(90);
        run.request.setGpuMode("shared");
        run.request.setGpuExclusive(false);
        run.request.setGpuRequirement("num=1:mode=shared:j_exclusive=no");

        assertThat(run.lines()).containsExactly("#BSUB -gpu \"num=1:" + options + "\"");
    }

    @Test
    void aHostWhoseGpuFailedOrWasSlowedIsAvoided() {
        Synthetic run = new Synthetic(SLURM).gpus(90).with(it -> it.gpu()
                .setHealth(new HealthSummary(false, 95.0, 0x44L, 900.0, 0L, 1L, List.of(13, 48))));

        assertThat(run.findings())
                .extracting(Finding::getEvidence)
                .containsExactly(
                        "GPU-a on n1 had uncorrected ECC errors (1), XID 48.",
                        "GPU-a on n1 was slowed for 25.0 % of the time (hardware thermal).");
        assertThat(run.lines()).containsExactly("#SBATCH --exclude=n1");
        run.gpu().setHost("n1\nrm -rf");
        assertThat(run.lines()).isEmpty();
    }

    @Test
    void aJobThatWasKilledIsToldToAskForTwiceAsMuchHoweverShortItWas() {
        Synthetic run = new Synthetic(SLURM).cpu(1, 1, 60).with(it -> it.request.setTimeLimitSeconds(60L));
        run.report.setState(JobState.OUT_OF_MEMORY);
        assertThat(run.lines()).containsExactly("#SBATCH --mem-per-cpu=32G");
        run.report.setState(JobState.TIMEOUT);
        assertThat(run.lines()).containsExactly("#SBATCH --time=0:05:00");
    }

    @Test
    void measuredWaitingDecidesOnOversubscriptionAndThreadsAloneAreAHint() {
        Synthetic run = new Synthetic(LSF).cpu(1, 3590, 3600).with(it -> it.host.setThreads(24));
        assertThat(run.findings())
                .extracting(Finding::getCode, Finding::getSeverity)
                .containsExactly(tuple("CPU_OVERSUBSCRIBED", Severity.HINT));
        run.host.setCpuWaitSeconds(3500.0);
        assertThat(run.findings()).extracting(Finding::getSeverity).containsExactly(Severity.WARNING);
        run.host.setCpuWaitSeconds(20.0);
        assertThat(run.findings()).isEmpty();
    }

    @Test
    void aLiveRunIsToldOnlyOfIdleGpusAlsoWhenTheyWorkedBefore() {
        Synthetic run = new Synthetic(SLURM)
                .cpu(8, 100, 7200)
                .memory(GIB, 64 * GIB)
                .gpus(60)
                .with(it -> it.report.setState(JobState.RUNNING));
        assertThat(run.findings()).isEmpty();

        run.gpu().setIdleTailSeconds(2400.0);
        assertThat(run.findings())
                .extracting(Finding::getEvidence)
                .containsExactly("Its 1 GPU did no work in the last 0:40:00.");
    }

    static Stream<Arguments> blameless() {
        Supplier<Synthetic> wasteful = () -> new Synthetic(SLURM)
                .cpu(16, 600, 600)
                .memory(GIB, 64 * GIB)
                .gpus(0)
                .with(it -> it.request.setTimeLimitSeconds(36_000L));
        return Stream.of(
                Arguments.of("a short run", wasteful.get().cpu(16, 290, 290)),
                Arguments.of("an early failure", wasteful.get().with(it -> it.report.setState(JobState.FAILED))),
                Arguments.of("thin evidence", wasteful.get().with(it -> {
                    it.host.setCoverage(0.3);
                    it.gpu().setCoverage(0.3);
                    it.request.setTimeLimitSeconds(null);
                })),
                Arguments.of(
                        "trivial amounts",
                        new Synthetic(SLURM)
                                .cpu(1, 60, 320)
                                .memory(MIB, 2 * GIB)
                                .with(it -> it.request.setTimeLimitSeconds(1800L))),
                Arguments.of(
                        "idle cores beside busy GPUs",
                        new Synthetic(SLURM).cpu(16, 3600, 3600).gpus(95)),
                Arguments.of(
                        "a core's second thread",
                        new Synthetic(SLURM).cpu(2, 3600, 3600).with(it -> it.request.setCores(1))),
                Arguments.of(
                        "the power cap and a program's own XID",
                        new Synthetic(SLURM).gpus(99).with(it -> it.gpu()
                                .setHealth(new HealthSummary(false, 80.0, 0x4L, 0.0, 5L, 0L, List.of(31))))),
                Arguments.of(
                        "shared mode with j_exclusive",
                        new Synthetic(LSF).gpus(99).with(it -> {
                            it.request.setGpuMode("shared");
                            it.request.setGpuExclusive(true);
                        })),
                Arguments.of(
                        "GPUs that may not be the job's",
                        new Synthetic(SLURM)
                                .gpus(0)
                                .with(it -> it.report.setCaveats(List.of(new Caveat("GPU_MISMATCH", "n1", ""))))),
                Arguments.of("a command with no scheduler", new Synthetic(Scheduler.LOCAL).cpu(64, 3600, 3600)));
    }

    @ParameterizedTest
    @MethodSource("blameless")
    void thereIsNoNagging(String about, Synthetic run) {
        assertThat(run.findings()).as(about).isEmpty();
    }
}
