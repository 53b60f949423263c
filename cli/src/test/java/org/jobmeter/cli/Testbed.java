package org.jobmeter.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jobmeter.schemas.GpuUsage;
import org.jobmeter.schemas.JobReport;
import org.jobmeter.schemas.Prerequisites;

/** The real Slurm that testbed/enter provides: one node with two CPUs and four GPU devices. */
final class Testbed {
    /** In NVML's order. Each GPU draws a hundred watts more than its minor number times a hundred. */
    static final String[] GPUS = {
        "gpu GPU-minor2 2 300 0 0 ok",
        "gpu GPU-minor0 0 100 90 0 ok",
        "gpu GPU-minor3 3 400 0 0 ok",
        "gpu GPU-minor1 1 200 0 0 ok"
    };

    private Testbed() {}

    static void require() {
        Prerequisites.require(System.getenv("TESTBED_WORK") != null, "Slurm, which testbed/enter provides");
    }

    static Path work() {
        return Path.of(System.getenv("TESTBED_WORK"));
    }

    static String slurm(String... command) throws IOException, InterruptedException {
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().put("AS_USER", command[0].equals("sbatch") ? "user1" : "root");
        Process process = builder.start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
        return output.strip();
    }

    /** Submits as user1, and returns the job's id. */
    static String sbatch(String flags, String script) throws IOException, InterruptedException {
        return slurm(Stream.of(
                        Stream.of("sbatch", "--parsable"), Stream.of(flags.split(" ", -1)), Stream.of("--wrap", script))
                .flatMap(words -> words)
                .toArray(String[]::new));
    }

    static void awaitState(String job, String state) {
        await().atMost(Launcher.PATIENCE).until(() -> slurm("squeue", "-h", "-t", "all", "-o", "%T", "-j", job)
                .equals(state));
    }

    /** sacct's TotalCPU, which is minutes, seconds and milliseconds for a short job. */
    static double cpuSeconds(String job) throws IOException, InterruptedException {
        String[] parts = slurm("sacct", "-nP", "-o", "TotalCPU", "-j", job)
                .lines()
                .findFirst()
                .orElseThrow()
                .split(":", -1);
        return Integer.parseInt(parts[0]) * 60 + Double.parseDouble(parts[1]);
    }

    static int watts(GpuUsage gpu) {
        return 100 + 100 * Integer.parseInt(gpu.getUuid().substring("GPU-minor".length()));
    }

    /** The job's runs, the first first, once so many of them are complete. */
    static List<JobReport> awaitRuns(Launcher jobmeter, String job, int count) {
        Predicate<JobReport> wanted =
                report -> report.getComplete() && (job.equals(report.getJobId()) || job.equals(report.getArrayId()));
        return jobmeter.awaitJobs(jobs -> jobs.stream().filter(wanted).count() >= count).stream()
                .filter(wanted)
                .sorted(Comparator.comparing(JobReport::getRunId))
                .toList();
    }
}
