package org.jobmeter.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.awaitility.Awaitility.await;
import static org.jobmeter.cli.Testbed.awaitRuns;
import static org.jobmeter.cli.Testbed.awaitState;
import static org.jobmeter.cli.Testbed.sbatch;
import static org.jobmeter.cli.Testbed.slurm;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jobmeter.reports.Story;
import org.jobmeter.schemas.EdgeMethod;
import org.jobmeter.schemas.Finding;
import org.jobmeter.schemas.GpuUsage;
import org.jobmeter.schemas.HostUsage;
import org.jobmeter.schemas.Identification;
import org.jobmeter.schemas.JobReport;
import org.jobmeter.schemas.JobState;
import org.jobmeter.schemas.Json;
import org.jobmeter.schemas.Severity;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Real jobs under `standalone --scheduler slurm`. */
@Tag("testbed")
class SlurmIT extends ProgramTestBase {
    private static final long MIB = 1 << 20;

    @BeforeEach
    void prepareNode() throws Exception {
        Testbed.require();
        jobmeter.withGpus(Testbed.GPUS);
    }

    private void startStandalone() throws IOException {
        jobmeter.start("standalone", "--scheduler", "slurm").prints("ready");
    }

    private static String holdAndBurn(int mebibytes, int cpuSeconds) {
        return "perl -e 'open Z, q(/dev/zero); sysread Z, $x, %d << 20; do { for (1..100000) {} } while (times)[0] < %d'"
                .formatted(mebibytes, cpuSeconds);
    }

    private static void assertChargedForItsOwnGpus(JobReport report, String... uuids) {
        assertThat(report.getGpus()).extracting(GpuUsage::getUuid).containsExactly(uuids);
        assertThat(report.getGpus()).allSatisfy(gpu -> assertThat(gpu.getEnergyJoules())
                .isCloseTo(Testbed.watts(gpu) * windowSeconds(report), withinPercentage(1)));
        assertThat(report.getGpuHours()).isCloseTo(uuids.length * windowSeconds(report) / 3600, within(1e-9));
        assertThat(report.getHostUsage().get(0))
                .extracting(HostUsage::getStartMethod, HostUsage::getEndMethod)
                .containsOnly(EdgeMethod.BOUNDARY_SAMPLE);
        assertThat(report.getCaveats()).isEmpty();
    }

    @Test
    void twoJobsSideBySideEachGetTheirOwnFigures() throws Exception {
        startStandalone();
        String first = sbatch("--gres=gpu:1 --mem=600M -J first", holdAndBurn(300, 8));
        awaitState(first, "RUNNING");
        String second = sbatch(
                "--gpus=2 --mem=400M",
                "dd if=/dev/zero of=/var/tmp/cache bs=1M count=150; " + holdAndBurn(100, 4)
                        + "; rm /var/tmp/cache; exit 3");

        JobReport a = awaitRuns(jobmeter, first, 1).get(0);
        JobReport b = awaitRuns(jobmeter, second, 1).get(0);

        assertThat(b.getStartedAt()).isBefore(a.getEndedAt());
        for (JobReport report : List.of(a, b)) {
            double sacct = Testbed.cpuSeconds(report.getJobId());
            assertThat(report.getCpuSeconds()).isCloseTo(sacct, withinPercentage(2));
            assertThat(report.getSchedulerTotals().getCpuSeconds()).isCloseTo(sacct, within(0.002));
            assertThat(report.getRevision()).isEqualTo(1);
        }
        assertThat(a.getHostUsage().get(0).getCpuSeconds())
                .as("the collector's own")
                .isGreaterThan(7);
        assertThat(a.getMemoryPeakBytes()).isCloseTo(300 * MIB, withinPercentage(10));
        assertThat(b.getMemoryPeakBytes()).isCloseTo(100 * MIB, withinPercentage(10));
        assertChargedForItsOwnGpus(a, "GPU-minor0");
        assertChargedForItsOwnGpus(b, "GPU-minor1", "GPU-minor2");
        assertThat(List.of(a, b))
                .extracting(
                        JobReport::getUser,
                        JobReport::getState,
                        JobReport::getExitCode,
                        JobReport::getCores,
                        JobReport::getMemoryRequestedBytes,
                        JobReport::getGpuUtilization)
                .containsExactly(
                        tuple("user1", JobState.COMPLETED, 0, 1, 600 * MIB, 90.0),
                        tuple("user1", JobState.FAILED, 3, 1, 400 * MIB, 0.0));
        assertThat(b.getIdleGpuHours()).as("held and never touched").isCloseTo(b.getGpuHours(), within(1e-9));
        assertThat(jobmeter.start("report", first).succeeds().out()).contains("Job " + first + " (first): COMPLETED");
    }

    @Test
    void aJobOfTwoSecondsBetweenTwoPollsIsMeasured() throws Exception {
        Launcher.Started collect =
                jobmeter.start("collect", "--record", "node.avro").prints("ready");
        String job = sbatch("--gres=gpu:2", "sleep 2");
        awaitState(job, "COMPLETED");
        jobmeter.start("bridge", "--scheduler", "slurm", "--record", "events.avro")
                .prints("ready")
                .signal("TERM")
                .succeeds();
        collect.signal("TERM").succeeds();

        JobReport report = jobmeter
                .start("replay", "--recording", "events.avro", "--recording", "node.avro", "--format", "json")
                .succeeds()
                .reports()
                .stream()
                .filter(run -> run.getJobId().equals(job))
                .findFirst()
                .orElseThrow();

        assertChargedForItsOwnGpus(report, "GPU-minor0", "GPU-minor1");
        assertThat(report.getGpus()).extracting(GpuUsage::getIdentifiedBy).containsOnly(Identification.ENVIRONMENT);
        // The sample at the start can come up to 100 ms after the job's first command.
        assertThat(windowSeconds(report)).isBetween(1.9, 3.0);
    }

    @Test
    void aJobWithNoCgroupIsMeasuredByItsProcesses() throws Exception {
        jobmeter.with("JOBMETER_COLLECT_SLURMD_SPOOL", System.getenv("TESTBED_ROOT") + "/var/spool/slurmd")
                .behind("unshare", "--mount", "sh", "-c", "umount -Rl /sys/fs/cgroup && exec \"$0\" \"$@\"");
        startStandalone();
        String job = sbatch("--gres=gpu:1", holdAndBurn(200, 2) + "; " + holdAndBurn(100, 2) + "; sleep 1.5");

        JobReport report = awaitRuns(jobmeter, job, 1).get(0);

        assertThat(report.getMemoryWithCachePeakBytes())
                .as("which only a cgroup has")
                .isNull();
        assertThat(report.getHostUsage().get(0).getCpuSeconds())
                .isCloseTo(Testbed.cpuSeconds(job), withinPercentage(2));
        assertThat(report.getMemoryPeakBytes()).isCloseTo(200 * MIB, withinPercentage(10));
        assertChargedForItsOwnGpus(report, "GPU-minor0");
    }

    @Test
    void everyWayToEndGivesItsReport() throws Exception {
        startStandalone();
        String requeued = sbatch("--gres=gpu:1", "[ -n \"$SLURM_RESTART_COUNT\" ] || sleep 600");
        String array = sbatch("--array=1-3 --mem=20M -J a\nJobId=1", "sleep 1");
        String outOfMemory = sbatch("--mem=50M", "exec " + holdAndBurn(200, 1));
        String cancelled = sbatch("--begin=now+600", "true");
        awaitState(requeued, "RUNNING");
        jobmeter.awaitJobs(jobs ->
                jobs.stream().anyMatch(job -> job.getJobId().equals(cancelled) && "BeginTime".equals(job.getReason())));
        slurm("scancel", cancelled);
        slurm("scontrol", "suspend", requeued);
        jobmeter.awaitJobs(jobs -> jobs.stream().anyMatch(job -> job.getState() == JobState.SUSPENDED));
        slurm("scontrol", "resume", requeued);
        jobmeter.awaitJobs(jobs -> jobs.stream().noneMatch(job -> job.getState() == JobState.SUSPENDED));
        slurm("scontrol", "requeue", requeued);
        awaitState(requeued, "PENDING");
        jobmeter.awaitJobs(jobs -> jobs.stream().anyMatch(job -> job.getAttempt() == 2));
        Thread.sleep(1000); // Slurm's times are whole seconds.
        slurm("scontrol", "update", "job=" + requeued, "StartTime=now");

        List<JobReport> attempts = awaitRuns(jobmeter, requeued, 2);
        assertThat(attempts)
                .extracting(JobReport::getAttempt, JobReport::getState)
                .containsExactly(tuple(1, JobState.REQUEUED), tuple(2, JobState.COMPLETED));
        assertChargedForItsOwnGpus(attempts.get(0), "GPU-minor0");
        assertThat(attempts.get(0).getSuspendedSeconds()).isPositive();
        assertThat(awaitRuns(jobmeter, array, 3))
                .extracting(JobReport::getJobId, JobReport::getJobName, JobReport::getCoverage)
                .containsExactly(
                        tuple(array + "_1", "a\nJobId=1", 1.0),
                        tuple(array + "_2", "a\nJobId=1", 1.0),
                        tuple(array + "_3", "a\nJobId=1", 1.0));
        assertThat(awaitRuns(jobmeter, outOfMemory, 1))
                .extracting(JobReport::getState)
                .containsExactly(JobState.OUT_OF_MEMORY);
        assertThat(awaitRuns(jobmeter, cancelled, 1))
                .extracting(
                        JobReport::getState, JobReport::getStartedAt, JobReport::getCpuSeconds, JobReport::getCoverage)
                .containsExactly(tuple(JobState.CANCELLED, null, null, null));
        jobmeter.awaitJobs(jobs -> jobs.stream().allMatch(job -> job.getEndedAt() != null));

        assertThat(why(requeued))
                .containsSubsequence(
                        "1 GPU",
                        "submitted",
                        "started",
                        "on node1: 1 core, GPU 0",
                        "suspended",
                        "resumed",
                        "finished: REQUEUED",
                        "attempt 2",
                        "requeued",
                        "waited",
                        "started",
                        "finished: COMPLETED");
        assertThat(why(cancelled))
                .containsSubsequence("submitted", "waited", "BeginTime", "finished: CANCELLED")
                .doesNotContain("started");
        assertThat(why(outOfMemory)).containsSubsequence("50.0 MiB", "waited", "started", "finished: OUT_OF_MEMORY");
        assertThat(why(array))
                .containsSubsequence(array + "_1", array + "_2", array + "_3", "waited", "finished: COMPLETED");
    }

    @Test
    void busyThreadsOnOneCoreAreFlaggedSleepingOnesAreNotAndSbatchTakesTheAdvice() throws Exception {
        jobmeter.with("JOBMETER_FINDINGS_SHORTEST_RUN", "5s").with("JOBMETER_COLLECT_INTERVAL", "2s");
        startStandalone();
        String threads =
                "perl -Mthreads -e 'threads->create(sub { %s })->detach for 1..16; $end = time + 12; 1 while time < $end; exec q(true)'";
        Map<String, String> jobs = new LinkedHashMap<>();
        for (String work : List.of("1 while 1", "sleep 100")) {
            jobs.put(work, sbatch("--cpus-per-task=1", threads.formatted(work)));
            awaitState(jobs.get(work), "COMPLETED");
        }
        String wasteful = sbatch("--cpus-per-task=2 --gres=gpu:3 --mem-per-cpu=3000M --time=59", "sleep 7");
        String serial = sbatch("--ntasks=2 --mem-per-cpu=3000M", holdAndBurn(100, 7));

        JobReport busy = awaitRuns(jobmeter, jobs.get("1 while 1"), 1).get(0);
        JobReport sleeping = awaitRuns(jobmeter, jobs.get("sleep 100"), 1).get(0);
        assertThat(List.of(busy, sleeping))
                .allSatisfy(report ->
                        assertThat(report.getHostUsage().get(0).getThreads()).isGreaterThan(16));
        assertThat(busy.getFindings())
                .extracting(Finding::getCode, Finding::getSeverity)
                .contains(tuple("CPU_OVERSUBSCRIBED", Severity.WARNING));
        assertThat(sleeping.getFindings()).extracting(Finding::getCode).doesNotContain("CPU_OVERSUBSCRIBED");
        for (String job : List.of(wasteful, serial)) {
            List<String> lines = awaitRuns(jobmeter, job, 1).get(0).getFindings().stream()
                    .flatMap(finding -> finding.getDirectives().stream())
                    .distinct()
                    .toList();
            // On a busy machine the serial job waits for its CPU, and then keeps both cores.
            assertThat(lines)
                    .contains("#SBATCH --time=0:05:00")
                    .containsAnyElementsOf(
                            job.equals(serial)
                                    ? List.of("#SBATCH --mem-per-cpu=150M", "#SBATCH --mem-per-cpu=100M")
                                    : List.of("#SBATCH --gres=gpu:1"));
            Path script = Files.writeString(
                    Testbed.work().resolve(job + ".sh"),
                    "#!/bin/sh\n" + String.join("\n", lines) + "\n" + holdAndBurn(job.equals(serial) ? 100 : 1, 1));
            awaitState(slurm("sbatch", "--parsable", script.toString()), "COMPLETED");
        }
    }

    private String why(String job) throws Exception {
        return jobmeter.start("why", job).succeeds().out();
    }

    @Test
    void shardsShareAGpuAndAJobThatWaitsForGpusIsToldHowManyWereIdle() throws Exception {
        startStandalone();
        String all = sbatch("--gres=gpu:4", "sleep 6");
        awaitState(all, "RUNNING");
        String waiting = sbatch("--gres=gpu:h100:1", "true");
        awaitRuns(jobmeter, waiting, 1);
        String shards = sbatch("--gres=shard:3", "sleep 3");

        JobReport report = awaitRuns(jobmeter, shards, 1).get(0);

        assertThat(report.getGpuHours()).isCloseTo(0.75 * windowSeconds(report) / 3600, within(1e-9));
        assertThat(report.getGpus()).extracting(GpuUsage::getUuid).containsExactly("GPU-minor0");
        await().atMost(Launcher.PATIENCE).untilAsserted(() -> {
            Story story = Json.read(
                    jobmeter.start("why", waiting, "--format", "json")
                            .succeeds()
                            .out(),
                    Story.class);
            assertThat(story.waits()).extracting(Story.Wait::reason).contains("Resources");
            assertThat(story.meanwhile().gpus()).isCloseTo(4, within(1e-9));
            assertThat(List.of(story.meanwhile().free(), story.meanwhile().held_idle()))
                    .allSatisfy(gpus -> assertThat(gpus).isStrictlyBetween(0.0, 4.0));
        });
    }
}
