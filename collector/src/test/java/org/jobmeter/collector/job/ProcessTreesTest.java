package org.jobmeter.collector.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jobmeter.schemas.JobReading;
import org.jobmeter.schemas.PrivateFiles;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Slurm jobs without cgroups, in a synthetic /proc. CPU times are in ticks of 10 ms. */
class ProcessTreesTest {
    @TempDir
    Path proc;

    private Jobs jobs;
    private long nowMs;

    @BeforeEach
    void startWithAStepDaemon() throws IOException {
        process(1, "systemd", 0, 9000, 9000);
        process(10, "slurmstepd", 1, 77, 0);
        Files.writeString(proc.resolve("10/cmdline"), "slurmstepd: [42.batch]\0");
        process(11, "sh", 10, 1, 0);
        jobs = Jobs.ofSchedulers(new NodePaths(proc.resolve("no-cgroups"), proc, proc.resolve("spool")));
    }

    @AfterEach
    void close() {
        jobs.close();
    }

    private void process(int pid, String name, int parent, long own, long reaped) throws IOException {
        Path directory = Files.createDirectories(proc.resolve(Integer.toString(pid)));
        Files.writeString(
                directory.resolve("stat"),
                "%d (%s) S %d 0 0 0 -1 0 0 0 0 0 %d 0 %d 0 20 0 1 0 %d 0 0\n"
                        .formatted(pid, name, parent, own, reaped, pid));
        Files.writeString(directory.resolve("status"), "Uid:\t0\nVmHWM:\t1000 kB\nRssAnon:\t1000 kB\nRssFile:\t0 kB\n");
    }

    private void exit(int pid) throws IOException {
        PrivateFiles.deleteTree(proc.resolve(Integer.toString(pid)));
    }

    private JobReading read() {
        jobs.pollAll(nowMs += 1000);
        List<JobReading> readings = jobs.take();
        assertThat(readings).extracting(JobReading::getNodeJobId).containsExactly("42");
        return readings.get(0);
    }

    private long ticks() {
        return read().getCpuMicroseconds() / 10_000;
    }

    @Test
    void countsAChildOnceWhetherItLivesOrHasBeenReaped() throws IOException {
        process(12, "a) S 1 (b", 11, 100, 0);
        process(20, "unrelated", 1, 5000, 0);
        assertThat(ticks()).isEqualTo(101);

        exit(12);
        process(11, "sh", 10, 1, 130);
        assertThat(ticks()).isEqualTo(131);
    }

    @Test
    void keepsAnOrphanAndWhatItUsed() throws IOException {
        process(12, "daemon", 11, 10, 0);
        read();
        process(12, "daemon", 1, 200, 50);
        assertThat(ticks()).isEqualTo(251);

        exit(12);
        process(11, "sh", 10, 21, 0);
        assertThat(ticks()).isEqualTo(271);
    }

    @Test
    void keepsWhatChildrenUsedThatNobodyWaitedFor() throws IOException {
        process(12, "worker", 11, 300, 0);
        read();
        exit(12);
        process(13, "worker", 11, 100, 0);

        assertThat(ticks()).isEqualTo(401);
    }

    @Test
    void countsPagesThatForkedProcessesShareOnce() throws IOException {
        process(12, "worker", 11, 0, 0);
        Files.writeString(proc.resolve("11/smaps_rollup"), "Pss_Anon:\t600 kB\n");
        Files.writeString(proc.resolve("12/smaps_rollup"), "Pss_Anon:\t600 kB\n");

        assertThat(read().getMemoryPeakBytes()).isEqualTo(1200 * 1024);
    }

    @Test
    void anLsfJobIsTheTreeBelowTheResThatSbatchdStarted() throws IOException {
        process(30, "sbatchd", 1, 0, 0);
        for (int[] res : new int[][] {{31, 30}, {41, 1}}) {
            process(res[0], "res", res[1], 0, 0);
            Files.writeString(
                    proc.resolve(res[0] + "/cmdline"),
                    "/lsf/etc/res\0-d\0/lsf/conf\0/home/u/.lsbatch/1604335277.8" + res[0] + ".3\0");
            process(res[0] + 1, "work", res[0], 250, 0);
        }
        jobs.pollAll(0);

        assertThat(jobs.take())
                .extracting(JobReading::getNodeJobId, JobReading::getCpuMicroseconds)
                .containsExactly(tuple("42", 10_000L), tuple("831[3]", 2_500_000L));
    }

    @Test
    void endsWithItsStepDaemon() throws IOException {
        process(11, "sh", 10, 500, 0);
        read();
        exit(11);
        exit(10);

        assertThat(read())
                .extracting(JobReading::getEnded, JobReading::getCpuMicroseconds)
                .containsExactly(true, 5_000_000L);
    }
}
