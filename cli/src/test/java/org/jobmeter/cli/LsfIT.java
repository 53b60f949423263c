package org.jobmeter.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.jobmeter.bridge.lsf.SyntheticLsf.row;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jobmeter.bridge.lsf.SyntheticLsf;
import org.jobmeter.schemas.JobReport;
import org.jobmeter.schemas.JobState;
import org.jobmeter.schemas.PrivateFiles;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The live LSF bridge with a growing, rotating log, a scripted bjobs, and real cgroups below the testbed's own. */
@Tag("testbed")
class LsfIT extends ProgramTestBase {
    private static final List<Path> HIERARCHIES =
            List.of(Path.of("/sys/fs/cgroup/memory/lsf"), Path.of("/sys/fs/cgroup/cpuacct/lsf"));

    private final Map<Integer, Map<String, String>> rows = new TreeMap<>();
    private final Map<Integer, Process> jobs = new HashMap<>();
    private Path log;

    @BeforeEach
    void prepareCluster() throws Exception {
        Testbed.require();
        log = Files.writeString(directory.resolve("lsb.events"), "#80\n");
        Path bjobs = Files.writeString(
                Files.createDirectory(directory.resolve("bin")).resolve("bjobs"),
                "#!/bin/sh\ncat " + directory + "/listing\n");
        Files.setPosixFilePermissions(bjobs, PosixFilePermissions.fromString("rwx------"));
        list();
        jobmeter.with("PATH", bjobs.getParent() + ":" + System.getenv("PATH"))
                .with("JOBMETER_LSF_LOG", log)
                .with("JOBMETER_LSF_MEMORY_UNIT", "MB")
                .with("JOBMETER_COLLECT_INTERVAL", "1s")
                .withGpus(Testbed.GPUS);
    }

    @AfterEach
    void removeCgroups() throws IOException {
        jobs.values().forEach(job -> job.destroyForcibly().onExit().join());
        for (Path hierarchy : HIERARCHIES) {
            try (Stream<Path> all = Files.exists(hierarchy) && log != null ? Files.walk(hierarchy) : Stream.empty()) {
                for (Path cgroup : all.filter(Files::isDirectory)
                        .sorted(Comparator.reverseOrder())
                        .toList()) {
                    Files.delete(cgroup);
                }
            }
        }
    }

    private void list() throws IOException {
        PrivateFiles.write(directory.resolve("listing"), SyntheticLsf.bjobs(List.copyOf(rows.values())));
    }

    private void append(String text) throws IOException {
        Files.writeString(log, text, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    }

    private static Stream<Path> cgroups(int id) {
        return HIERARCHIES.stream().map(hierarchy -> hierarchy.resolve("cluster1/job." + id + ".4711.1775289779"));
    }

    /** Starts a job that holds 100 MiB, uses a second of CPU time, and waits. Returns its records. */
    private String start(int id, int gpu) throws IOException {
        long now = Instant.now().getEpochSecond();
        String records = SyntheticLsf.submitted(id, now, "job" + id)
                + SyntheticLsf.started(id, 0, now, "rusage[mem=400.00:ngpus_physical=1.00]");
        append(records);
        List<String> command = new ArrayList<>(List.of(
                "sh",
                "-c",
                "for d; do mkdir -p $d; echo $$ >$d/cgroup.procs; done; exec perl -e"
                        + " 'open Z, q(/dev/zero); sysread Z, $x, 100 << 20; do { for (1..100000) {} } while (times)[0] < 1; syswrite STDOUT, 1; <STDIN>'",
                "sh"));
        cgroups(id).forEach(cgroup -> command.add(cgroup.toString()));
        jobs.put(id, new ProcessBuilder(command).start());
        rows.put(id, row(id, "RUN", now, now, 0, "GPU_ALLOC", "node1:" + gpu));
        list();
        assertThat(jobs.get(id).getInputStream().read()).isEqualTo('1');
        return records;
    }

    /** Ends the job, and returns its record. */
    private String end(int id) throws Exception {
        jobs.get(id).getOutputStream().close();
        jobs.get(id).waitFor();
        for (Path cgroup : cgroups(id).toList()) {
            Files.delete(cgroup);
        }
        return SyntheticLsf.status(id, 0, Instant.now().getEpochSecond(), 64, 0);
    }

    @Test
    void eachJobGetsItsReportOnceThoughTheLogRotatesAndTheBridgeIsKilled() throws Exception {
        Launcher.Started first =
                jobmeter.start("standalone", "--scheduler", "lsf").prints("ready");
        start(1, 3);
        String second = start(2, 0);
        String finish = end(1);
        append(finish.substring(0, 40));
        Thread.sleep(2500); // A poll finds half a record.
        append(finish.substring(40));
        Testbed.awaitRuns(jobmeter, "1", 1);

        first.signal("KILL").exitCode();
        Files.move(log, directory.resolve("lsb.events.1"));
        append("#80\n" + second);
        jobmeter.start("standalone", "--scheduler", "lsf").prints("ready");
        start(3, 3);
        append(end(2) + end(3));

        List<JobReport> reports = new ArrayList<>(jobmeter.awaitJobs(
                runs -> runs.stream().filter(JobReport::getComplete).count() == 3));
        reports.sort(Comparator.comparing(JobReport::getJobId));
        assertThat(reports)
                .extracting(JobReport::getJobId, JobReport::getRevision, JobReport::getState, report -> report.getGpus()
                        .get(0)
                        .getUuid())
                .containsExactly(
                        tuple("1", 1, JobState.COMPLETED, "GPU-minor3"),
                        tuple("2", 1, JobState.COMPLETED, "GPU-minor0"),
                        tuple("3", 1, JobState.COMPLETED, "GPU-minor3"));
        assertThat(reports).allSatisfy(report -> {
            assertThat(report.getGpuEnergyJoules())
                    .isCloseTo(Testbed.watts(report.getGpus().get(0)) * windowSeconds(report), withinPercentage(2));
            assertThat(report.getCpuSeconds()).isBetween(1.0, 3.0);
            assertThat(report.getMemoryEfficiency()).isCloseTo(0.25, withinPercentage(10));
            assertThat(report.getCaveats()).isEmpty();
        });
    }
}
