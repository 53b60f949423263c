package org.jobmeter.collector.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jobmeter.schemas.JobReading;
import org.jobmeter.schemas.Prerequisites;
import org.jobmeter.schemas.PrivateFiles;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CgroupJobsTest {
    private static final long MIB = 1 << 20;

    @TempDir
    Path root;

    private static List<JobReading> read(Jobs jobs, long atMs) {
        jobs.pollAll(atMs);
        return jobs.take();
    }

    private Jobs jobsUnder(Path cgroups) {
        return Jobs.ofSchedulers(new NodePaths(cgroups, root.resolve("proc"), root.resolve("spool")));
    }

    private Path write(String file, String text) throws IOException {
        Path path = root.resolve(file);
        Files.createDirectories(path.getParent());
        return Files.writeString(path, text);
    }

    /** A synthetic cgroup v2 job with one process. */
    private void job(String name, long anonymous, long file, long shared, long peak, long faults) throws IOException {
        String directory = "cgroup/system.slice/node1_slurmstepd.scope/" + name + "/";
        write(directory + "cpu.stat", "usage_usec 2500000\nuser_usec 2000000\nsystem_usec 500000\n");
        write(
                directory + "memory.stat",
                "anon %d\nfile %d\nanon_thp 7\nshmem %d\npgfault %d\n".formatted(anonymous, file, shared, faults));
        write(directory + "memory.peak", peak + "\n");
        write(directory + "step_0/user/task_0/cgroup.procs", "4242\n");
    }

    @Test
    void readsRecordedV1TreesByTheirTotals() {
        try (Jobs jobs = jobsUnder(Prerequisites.sharedData("nodes/cgroup/v1"))) {
            assertThat(read(jobs, 0))
                    .filteredOn(job -> job.getNodeJobId().equals("11"))
                    .extracting(
                            JobReading::getCpuMicroseconds,
                            JobReading::getSystemCpuMicroseconds,
                            JobReading::getMemoryPeakBytes,
                            JobReading::getMemoryWithCachePeakBytes,
                            JobReading::getStarted)
                    .containsExactly(tuple(33_146_523_011L, 95_710_000L, 6_051_483_648L, 8_346_267_648L, false));
        }
    }

    @Test
    void readsARecordedV2Tree() {
        try (Jobs jobs = jobsUnder(Prerequisites.sharedData("nodes/cgroup/v2"))) {
            assertThat(read(jobs, 0))
                    .extracting(
                            JobReading::getNodeJobId,
                            JobReading::getCpuMicroseconds,
                            JobReading::getMemoryPeakBytes,
                            JobReading::getMemoryWithCachePeakBytes,
                            JobReading::getSwapBytes,
                            JobReading::getOomKills,
                            JobReading::getCpuWaitMicroseconds)
                    .containsExactly(tuple("4", 126_686L, 2_260_992L, 7_229_440L, 0L, 0L, null));
        }
    }

    @Test
    void readsSwapKillsThreadsAndPressure() throws IOException {
        job("job_7", MIB, 0, 0, MIB, 0);
        String job = "cgroup/system.slice/node1_slurmstepd.scope/job_7/";
        write(job + "memory.swap.current", "4096\n");
        write(job + "memory.events", "oom 3\noom_kill 2\noom_group_kill 9\n");
        write(job + "cpu.pressure", "some avg10=1.00 avg60=0.00 avg300=0.00 total=1234\nfull avg10=0.00 total=7\n");
        write(job + "step_0/user/task_0/cgroup.threads", "4242\n4243\n");
        write(job + "step_0/slurm/cgroup.threads", "4000\n");
        try (Jobs jobs = jobsUnder(root.resolve("cgroup"))) {
            assertThat(read(jobs, 0))
                    .extracting(
                            JobReading::getSystemCpuMicroseconds,
                            JobReading::getSwapBytes,
                            JobReading::getOomKills,
                            JobReading::getCpuWaitMicroseconds,
                            JobReading::getProcesses,
                            JobReading::getThreads)
                    .containsExactly(tuple(500_000L, 4096L, 2L, 1234L, 1, 3));
        }
    }

    @Test
    void memoryHoldsSharedMemoryAndNoPageCache() throws IOException {
        job("job_7", 100 * MIB, 5000 * MIB, 400 * MIB, 5100 * MIB, 0);
        try (Jobs jobs = jobsUnder(root.resolve("cgroup"))) {
            JobReading job = read(jobs, 0).get(0);

            assertThat(job.getMemoryPeakBytes()).isEqualTo(500 * MIB);
            assertThat(job.getMemoryWithCachePeakBytes()).isEqualTo(5100 * MIB);
            assertThat(jobs.jobOf(4242)).contains("7");
            assertThat(jobs.jobOf(1)).isEmpty();
        }
    }

    @ParameterizedTest
    @CsvSource({"an allocation, 204800, 810", "a file written and removed, 256, 11"})
    void aSpikeBetweenPollsCountsOnlyIfPageFaultsMadeIt(String cause, long faults, long expectedMib)
            throws IOException {
        job("job_7", 10 * MIB, 20 * MIB, 0, 30 * MIB, 0);
        try (Jobs jobs = jobsUnder(root.resolve("cgroup"))) {
            read(jobs, 0);
            job("job_7", 10 * MIB, 20 * MIB, 0, 830 * MIB, faults);

            assertThat(read(jobs, 1000).get(0).getMemoryPeakBytes()).as(cause).isEqualTo(expectedMib * MIB);
        }
    }

    @Test
    void aCgroupThatAppearsWakesTheCollectorAndOneThatGoesKeepsItsLastCounters() throws Exception {
        write("cgroup/system.slice/node1_slurmstepd.scope/system/cgroup.procs", "1\n");
        try (Jobs jobs = jobsUnder(root.resolve("cgroup"))) {
            assertThat(jobs.poll(0, 1000)).isFalse();

            job("job_7", MIB, 0, 0, MIB, 0);
            jobs.awaitChange(TimeUnit.MINUTES.toMillis(10));
            assertThat(jobs.poll(1, 1000)).isTrue();
            assertThat(read(jobs, 1))
                    .extracting(JobReading::getStarted, JobReading::getEnded)
                    .containsExactly(tuple(true, false));

            PrivateFiles.deleteTree(root.resolve("cgroup/system.slice/node1_slurmstepd.scope/job_7"));
            await().until(() -> jobs.poll(2, 1000));
            assertThat(read(jobs, 2))
                    .extracting(JobReading::getEnded, JobReading::getCpuMicroseconds)
                    .containsExactly(tuple(true, 2_500_000L));
            assertThat(read(jobs, 3)).isEmpty();
        }
    }

    @Test
    void aCgroupThatEmptiesEndsItsJobOnceThoughItLingers() throws IOException {
        job("job_7", MIB, 0, 0, MIB, 0);
        try (Jobs jobs = jobsUnder(root.resolve("cgroup"))) {
            read(jobs, 0);
            write("cgroup/system.slice/node1_slurmstepd.scope/job_7/step_0/user/task_0/cgroup.procs", "");

            assertThat(read(jobs, 60_000)).extracting(JobReading::getEnded).containsExactly(true);
            assertThat(read(jobs, 60_001)).isEmpty();
        }
    }

    @ParameterizedTest
    @CsvSource({"0, 1", "2001, 0"})
    void aCgroupNamedBySluidGetsItsJobIdOnlyFromRootsStepDaemon(int uid, int jobsFound) throws IOException {
        job("s5K1KKYAYG5D00", MIB, 0, 0, MIB, 0);
        write("proc/4242/cmdline", "slurmstepd: [981.batch stepmgr]\0");
        write("proc/4242/status", "Name:\tslurmstepd\nUid:\t" + uid + "\t0\t0\t0\n");
        try (Jobs jobs = jobsUnder(root.resolve("cgroup"))) {
            assertThat(read(jobs, 0)).hasSize(jobsFound).allMatch(job -> job.getNodeJobId()
                    .equals("981"));
        }
    }

    @Test
    void aProcessStaysItsJobsHoweverDeepAndUnderWhateverNameItHides() throws IOException {
        job("job_1", MIB, 0, 0, MIB, 0);
        job("job_12", MIB, 0, 0, MIB, 0);
        write("proc/77/cgroup", "0::/system.slice/node1_slurmstepd.scope/job_12/step_0/user/task_0/cpu.x/a:b/job_1\n");
        for (int child = 0; child < 3000; child++) {
            write(
                    "cgroup/system.slice/node1_slurmstepd.scope/job_12/step_0/user/" + child + "/cgroup.procs",
                    (5000 + child) + "\n");
        }
        try (Jobs jobs = jobsUnder(root.resolve("cgroup"))) {
            assertThat(read(jobs, 0))
                    .extracting(JobReading::getNodeJobId, JobReading::getCpuMicroseconds)
                    .containsExactly(tuple("1", 2_500_000L), tuple("12", 2_500_000L));
            assertThat(jobs.jobOf(77)).contains("12");
            assertThat(jobs.jobOf(78)).isEmpty();
        }
    }

    @Test
    void aRootProcessThatTheJobStartedCannotNameItsCgroup() throws IOException {
        job("s5K1KKYAYG5D00", MIB, 0, 0, MIB, 0);
        write("cgroup/system.slice/node1_slurmstepd.scope/s5K1KKYAYG5D00/step_0/slurm/cgroup.procs", "1\n9999\n");
        for (int pid : List.of(1, 4242, 9999)) {
            write("proc/" + pid + "/cmdline", "slurmstepd: [" + pid + ".batch]\0");
            write("proc/" + pid + "/status", "Uid:\t0\t0\t0\t0\n");
            write(
                    "proc/" + pid + "/stat",
                    pid + " (a) S 1\n) S" + " 1".repeat(18) + (pid == 4242 ? " 5" : " 6") + " 0 0");
        }
        try (Jobs jobs = jobsUnder(root.resolve("cgroup"))) {
            assertThat(read(jobs, 0)).extracting(JobReading::getNodeJobId).containsExactly("4242");
        }
    }

    @Test
    void passesOnTheGpusThatAJobsEnvironmentNames() throws IOException {
        job("job_7", MIB, 0, 0, MIB, 0);
        write("proc/4242/environ", "TOKEN=secret\0NOT_SLURM_JOB_GPUS=5\0SLURM_JOB_GPUS=1,3\0");
        try (Jobs jobs = jobsUnder(root.resolve("cgroup"))) {
            assertThat(read(jobs, 0).get(0).getClaimedGpus()).containsExactly(1, 3);
        }
    }
}
