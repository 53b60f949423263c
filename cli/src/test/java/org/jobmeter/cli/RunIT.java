package org.jobmeter.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jobmeter.collector.gpu.StandIn;
import org.jobmeter.schemas.EnergyMethod;
import org.jobmeter.schemas.GpuUsage;
import org.jobmeter.schemas.JobReport;
import org.jobmeter.schemas.JobState;
import org.jobmeter.schemas.Json;
import org.jobmeter.schemas.Prerequisites;
import org.junit.jupiter.api.Test;

class RunIT extends ProgramTestBase {
    private static final long MIB = 1 << 20;
    /** Uses a second of CPU time, whatever else the machine is doing. */
    private static final String BURN = "perl -e 'do { for (1..100000) {} @t = times } while $t[0] + $t[1] < 1'";

    private JobReport report() throws IOException {
        return Json.read(Files.readString(directory.resolve("report.json")), JobReport.class);
    }

    private Launcher.Started run(String... flagsAndCommand) throws IOException {
        return jobmeter.start(Stream.concat(
                        Stream.of("run", "--format", "json", "--output", "report.json"), Stream.of(flagsAndCommand))
                .toArray(String[]::new));
    }

    @Test
    void metersChildrenAndOrphansAndPassesOnTheExitCode() throws Exception {
        Prerequisites.require(Prerequisites.isOnPath("perl"), "perl");
        String script = """
                (%1$s; touch done) & disown
                (setsid %1$s &) | cat
                %1$s
                until [ -e done ]; do sleep 0.1; done
                dd if=/dev/zero bs=200M count=1 2>/dev/null | (sleep 1; cat >/dev/null)
                exit 7
                """.formatted(BURN);

        Launcher.Started run = run("--", "bash", "-c", script, "a-secret-argument");

        assertThat(run.exitCode()).isEqualTo(7);
        assertThat(run.err().lines()).singleElement().asString().contains("No GPU readings");
        JobReport report = report();
        assertThat(report.getCpuSeconds()).isBetween(3.0, 6.0);
        assertThat(report.getMemoryPeakBytes()).isCloseTo(200 * MIB, withinPercentage(10));
        assertThat(report)
                .extracting(
                        JobReport::getState,
                        JobReport::getExitCode,
                        JobReport::getJobName,
                        JobReport::getComplete,
                        JobReport::getCoverage)
                .containsExactly(JobState.FAILED, 7, "bash", true, 1.0);
        assertThat(report.getGpuEnergyJoules()).isNull();
        assertThat(Json.write(report)).doesNotContain("secret");
        assertThat(jobmeter.temporary()).isEmptyDirectory();
    }

    @Test
    void theCommandGetsItsStreamsArgumentsEnvironmentAndFilesUntouched() throws Exception {
        Files.writeString(directory.resolve("input"), "from descriptor 5\n");
        jobmeter.with("LC_ALL", "POSIX")
                .behind("bash", "-c", "exec \"$0\" \"$@\" $'\\xe9 \\xc3\\xbc' '' @input --help 5<input");
        String script =
                "cat; cat <&5; echo $LC_ALL ${_JAVA_SR_SIGNUM-unset}; printf '%s|' \"$@\" | od -An -c | tr -d ' \\n';"
                        + " ls /proc/$$/fd; echo trouble >&2";

        Launcher.Started run = jobmeter.start("run", "--", "sh", "-c", script, "sh");
        try (OutputStream in = run.process().getOutputStream()) {
            in.write("from standard input\n".getBytes(UTF_8));
        }

        assertThat(run.succeeds().out())
                .isEqualTo(
                        "from standard input\nfrom descriptor 5\nPOSIX unset\n351303274||@input|--help|0\n1\n2\n5\n");
        assertThat(run.err()).contains("trouble", "COMPLETED, exit code 0");
    }

    @Test
    void passesOnSignalsAndStillReports() throws Exception {
        Launcher.Started run =
                run("--", "sh", "-c", "trap 'echo got USR2' USR2; echo waiting; while :; do sleep 0.1; done");

        run.prints("waiting").signal("USR2").prints("got USR2").signal("TERM");

        assertThat(run.exitCode()).isEqualTo(143);
        assertThat(report().getState()).isEqualTo(JobState.CANCELLED);
    }

    @Test
    void aCommandThatDoesNotExistEndsAsInAShell() throws Exception {
        Launcher.Started run = run("--", "no-such-program");

        assertThat(run.exitCode()).isEqualTo(127);
        assertThat(run.err()).contains("no-such-program");
    }

    @Test
    void chargesTheGpusNamedAndRefusesOneThatIsNotThere() throws Exception {
        jobmeter.withGpus("gpu GPU-a 1 100 0 0 ok", "gpu GPU-b 0 400 75 4096 ok");

        Launcher.Started refused = run("--gpus", "2", "--", "touch", "ran");
        assertThat(refused.exitCode()).isEqualTo(1);
        assertThat(refused.err()).contains("there is no GPU 2");
        assertThat(directory.resolve("ran")).doesNotExist();

        run("--gpus", "1", "--store", "--", "sleep", "3").succeeds();
        JobReport report = report();
        assertThat(report.getGpus())
                .extracting(GpuUsage::getUuid, GpuUsage::getEnergyMethod)
                .containsExactly(tuple("GPU-b", EnergyMethod.COUNTER));
        assertThat(report.getGpuEnergyJoules()).isCloseTo(400 * report.getRunSeconds(), withinPercentage(1));
        assertThat(report.getGpuUtilization()).isEqualTo(75);
        assertThat(jobmeter.start("report", report.getJobId(), "--format", "json")
                        .succeeds()
                        .reports())
                .containsExactly(report);
    }

    @Test
    void withNoGpusNamedChargesThoseThatItsProcessesUse() throws Exception {
        StandIn driver =
                jobmeter.withGpus("gpu GPU-a 0 100 0 0 ok", "gpu GPU-b 1 400 75 4096 ok", "process 0 1 512 0 -1");

        run("--", "sh", "-c", "echo process 1 $$ 4096 75 -1 >>\"$0\"; sleep 2", driver.directory() + "/gpus.txt")
                .succeeds();

        assertThat(report().getGpus())
                .extracting(GpuUsage::getUuid, GpuUsage::getMemoryPeakBytes)
                .containsExactly(tuple("GPU-b", 4096L));
    }

    @Test
    void aRecordingThatWasKilledReplaysToTheCountersDifference() throws Exception {
        jobmeter.withGpus("gpu GPU-a 0 250 50 0 ok");
        Launcher.Started collect = jobmeter.with("JOBMETER_COLLECT_INTERVAL", "500ms")
                .start("collect", "--record", "node.avro")
                .prints("ready");
        Path recording = directory.resolve("node.avro");
        long sizeAtStart = Files.size(recording);
        await().atMost(Launcher.PATIENCE).until(() -> Files.size(recording) > sizeAtStart + 1500);
        collect.signal("KILL").exitCode();

        List<JobReport> reports = jobmeter.start("replay", "--recording", "node.avro", "--format", "json")
                .succeeds()
                .reports();

        assertThat(reports).singleElement().satisfies(report -> {
            assertThat(report.getRunSeconds()).isGreaterThan(2);
            assertThat(report.getGpuEnergyJoules()).isCloseTo(250 * report.getRunSeconds(), withinPercentage(1));
            assertThat(report.getCpuSeconds()).isNull();
        });
        Launcher.Started again = jobmeter.start("collect", "--record", "node.avro");
        assertThat(again.exitCode()).isEqualTo(1);
        assertThat(again.err()).contains("node.avro already exists");
    }
}
