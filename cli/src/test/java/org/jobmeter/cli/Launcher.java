package org.jobmeter.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jobmeter.collector.gpu.StandIn;
import org.jobmeter.schemas.JobReport;
import org.jobmeter.schemas.Json;
import org.jobmeter.schemas.Prerequisites;

/** Starts ./jobmeter as a user does, from a directory of its own that also holds its home and temporary files. */
final class Launcher implements AutoCloseable {
    static final Duration PATIENCE = Duration.ofMinutes(2);

    private final Path directory;
    private final Map<String, String> environment = new HashMap<>();
    private final List<String> launcher = new ArrayList<>();
    private final List<Process> started = new ArrayList<>();

    /** A process with its output in files. */
    record Started(Process process, Path outFile, Path errFile) {
        String out() throws IOException {
            return Files.readString(outFile);
        }

        String err() throws IOException {
            return new String(Files.readAllBytes(errFile), UTF_8);
        }

        int exitCode() throws InterruptedException {
            assertThat(process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS))
                    .as("it ends")
                    .isTrue();
            return process.exitValue();
        }

        Started succeeds() throws InterruptedException, IOException {
            int code = exitCode();
            assertThat(code).as(err()).isZero();
            return this;
        }

        Started prints(String text) throws IOException {
            await().atMost(PATIENCE).untilAsserted(() -> assertThat(!process.isAlive() || out().contains(text))
                    .as(err())
                    .isTrue());
            assertThat(out()).as(err()).contains(text);
            return this;
        }

        Started signal(String name) throws IOException, InterruptedException {
            new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid())
                    .start()
                    .waitFor();
            return this;
        }

        List<JobReport> reports() throws IOException {
            return out().lines().map(line -> Json.read(line, JobReport.class)).toList();
        }
    }

    Launcher(Path directory) throws IOException {
        this.directory = directory;
        launcher.add(Prerequisites.CHECKOUT.resolve("jobmeter").toString());
        environment.put("JOBMETER_HOME", home().toString());
        environment.put("JOBMETER_COLLECT_SEND_INTERVAL", "2s");
        environment.put("TMPDIR", Files.createDirectories(temporary()).toString());
    }

    Path home() {
        return directory.resolve("home");
    }

    Path temporary() {
        return directory.resolve("tmp");
    }

    Launcher with(String variable, Object value) {
        environment.put(variable, value.toString());
        return this;
    }

    /** Puts a command in front of the launcher. */
    Launcher behind(String... command) {
        launcher.addAll(0, List.of(command));
        return this;
    }

    /** With the NVML stand-in on the library path, as a real driver would be. */
    StandIn withGpus(String... lines) throws IOException, InterruptedException {
        StandIn driver = StandIn.compile(directory.resolve("driver")).show(lines);
        with("LD_LIBRARY_PATH", driver.directory());
        return driver;
    }

    Started start(String... arguments) throws IOException {
        return beside(Stream.concat(launcher.stream(), Stream.of(arguments)).toArray(String[]::new));
    }

    /** Another program, in the same directory and environment. */
    Started beside(String... command) throws IOException {
        Path out = Files.createTempFile(directory, "out", "");
        Path err = Files.createTempFile(directory, "err", "");
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(directory.toFile())
                .redirectOutput(out.toFile())
                .redirectError(err.toFile());
        builder.environment().keySet().removeIf(name -> name.startsWith("JOBMETER_"));
        builder.environment().putAll(environment);
        Process process = builder.start();
        started.add(process);
        return new Started(process, out, err);
    }

    /** The runs that `jobs` lists, once they pass the test. */
    List<JobReport> awaitJobs(Predicate<List<JobReport>> test) {
        return await().atMost(PATIENCE)
                .pollInterval(Duration.ofSeconds(1))
                .until(() -> start("jobs", "--format", "json").succeeds().reports(), test);
    }

    /** The processes whose working directory lies in this program's directory. */
    List<ProcessHandle> processes() {
        return ProcessHandle.allProcesses()
                .filter(process -> target(Path.of("/proc/" + process.pid() + "/cwd"))
                        .filter(cwd -> cwd.startsWith(directory))
                        .isPresent())
                .toList();
    }

    /** What another program prints, which must succeed. */
    static String shell(Path directory, Object... command) throws IOException, InterruptedException {
        Path errors = Files.createTempFile(directory, "err", "");
        Process process = new ProcessBuilder(
                        Stream.of(command).map(String::valueOf).toList())
                .directory(directory.toFile())
                .redirectError(errors.toFile())
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(Files.readString(errors)).isZero();
        return output;
    }

    /** The command that runs a class of the tests or of their libraries. */
    static String[] java(String main, Object... arguments) {
        return Stream.concat(
                        Stream.of(
                                "java",
                                "-XX:TieredStopAtLevel=1",
                                "-XX:+UseSerialGC",
                                "-Xmx512m",
                                "-cp",
                                System.getProperty("java.class.path"),
                                main),
                        Stream.of(arguments).map(String::valueOf))
                .toArray(String[]::new);
    }

    /** Where a link in /proc leads. */
    static Optional<Path> target(Path link) {
        try {
            return Optional.of(Files.readSymbolicLink(link));
        } catch (IOException goneOrNotOurs) {
            return Optional.empty();
        }
    }

    @Override
    public void close() {
        started.forEach(process -> process.destroyForcibly().onExit().join());
        await("no process is left behind").atMost(PATIENCE).until(this::processes, List::isEmpty);
    }
}
