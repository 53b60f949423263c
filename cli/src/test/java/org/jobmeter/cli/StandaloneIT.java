package org.jobmeter.cli;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.awaitility.Awaitility.await;

import com.sun.security.auth.module.UnixSystem;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.DriverManager;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.errors.SaslAuthenticationException;
import org.jobmeter.bridge.Events;
import org.jobmeter.schemas.GpuGrant;
import org.jobmeter.schemas.HostPlacement;
import org.jobmeter.schemas.Job;
import org.jobmeter.schemas.JobReport;
import org.jobmeter.schemas.JobState;
import org.jobmeter.schemas.Json;
import org.jobmeter.schemas.Kafka;
import org.jobmeter.schemas.KafkaPublisher;
import org.jobmeter.schemas.Outcome;
import org.jobmeter.schemas.Placement;
import org.jobmeter.schemas.Prerequisites;
import org.jobmeter.schemas.Publisher;
import org.jobmeter.schemas.Scheduler;
import org.jobmeter.schemas.Topic;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StandaloneIT extends ProgramTestBase {
    private Launcher.Started standalone() throws IOException {
        return jobmeter.start("standalone").prints("ready");
    }

    private Map<String, String> kafkaClient() throws IOException {
        return Files.readAllLines(jobmeter.home().resolve("kafka/client.properties")).stream()
                .map(line -> line.split("=", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
    }

    /** Publishes a synthetic job that holds this machine's GPU 0 for the next two seconds. */
    private void runJob(String jobId) throws IOException, InterruptedException {
        Instant start = Instant.now();
        Job job = Job.newBuilder()
                .setCluster("default")
                .setScheduler(Scheduler.LSF)
                .setJobId(jobId)
                .setStartedAt(start)
                .build();
        GpuGrant gpu = GpuGrant.newBuilder().setId(0).build();
        Placement placement = new Placement(1, 1, List.of(new HostPlacement("n1.example.org", 1, null, List.of(gpu))));
        try (Publisher events = KafkaPublisher.to(new Kafka(kafkaClient()), Topic.JOB_EVENTS)) {
            events.publish(List.of(Events.finished(
                    start.plusSeconds(2),
                    job,
                    placement,
                    Outcome.newBuilder().setState(JobState.COMPLETED).build())));
        }
    }

    private void awaitComplete(int count) {
        jobmeter.awaitJobs(jobs -> jobs.stream().filter(JobReport::getComplete).count() == count);
    }

    @Test
    void keepsItsReportsThroughAStopAndAKill() throws Exception {
        jobmeter.with("JOBMETER_HOST", "n1")
                .with("JOBMETER_COLLECT_INTERVAL", "1s")
                .withGpus("gpu GPU-a 0 300 50 0 ok");
        Launcher.Started first = standalone();
        runJob("1");
        awaitComplete(1);
        String report =
                jobmeter.start("report", "1", "--format", "json").succeeds().out();
        assertThat(Json.read(report, JobReport.class).getGpuEnergyJoules()).isCloseTo(600, withinPercentage(2));

        Launcher.Started second = jobmeter.start("standalone");
        assertThat(second.exitCode()).isEqualTo(1);
        assertThat(second.err()).contains("another `jobmeter standalone` is using");

        first.signal("TERM").succeeds();
        assertThat(first.err().lines()).containsExactly("INFO No SM activity: DCGM is not installed.");
        assertThat(jobmeter.processes()).isEmpty();
        List<Launcher.Started> readers = List.of(
                jobmeter.start("report", "1", "--format", "json"), jobmeter.start("report", "1", "--format", "json"));
        for (Launcher.Started reader : readers) {
            assertThat(reader.succeeds().out()).isEqualTo(report);
        }

        Launcher.Started restarted = standalone();
        runJob("2");
        restarted.signal("KILL").exitCode();
        await().atMost(Launcher.PATIENCE).until(jobmeter::processes, List::isEmpty);

        standalone();
        runJob("3");
        awaitComplete(3);
        assertThat(jobmeter.start("report", "1", "--format", "json").succeeds().out())
                .isEqualTo(report);
        assertThat(jobmeter.start("report", "4").exitCode()).isEqualTo(1);
    }

    @Test
    void answersForSymphonyFromTheCollectorsInventory() throws Exception {
        jobmeter.with("JOBMETER_HOST", "HostA").withGpus("gpu GPU-a 0 100 0 0 ok", "gpu GPU-b 1 300 50 0 ok");
        Files.writeString(directory.resolve("app.xml"), """
                <Profile><Consumer applicationName="Pricing" consumerId="/Risk" resReq="select(gpushared &gt; 0)"/>
                <Service><osTypes><osType name="all"><env name="SI_GPU_COMPUTE_MODE">3</env></osType></osTypes></Service></Profile>""");
        standalone();

        await().atMost(Launcher.PATIENCE)
                .untilAsserted(
                        () -> assertThat(jobmeter.start(
                                                "gpus",
                                                "-o",
                                                "ngpus,gpushared,gpuexclusive_process,gpucap2_plus,gpu_mode1,gpucapver0")
                                        .succeeds()
                                        .out()
                                        .replaceAll(" +", " "))
                                .isEqualTo(
                                        "NAME ngpus gpushared gpuexclusive_process gpucap2_plus gpu_mode1 gpucapver0\nhosta 2 1.0 1.0 2.0 3.0 9.0\n"));
        Launcher.Started none = jobmeter.start("gpus", "--select", "select[ngpus_shared > 1 && gpucap2_plus > 0]");
        assertThat(none.exitCode()).isEqualTo(1);
        assertThat(none.out()).contains("ngpus_shared > 1 (ngpus_shared is 1.0)");
        assertThat(jobmeter.start("gpus", "--profile", "app.xml").succeeds().out())
                .containsPattern("hosta +yes");

        jobmeter.start("run", "--profile", "app.xml", "--gpus", "1", "--", "sleep", "1")
                .succeeds();
        assertThat(jobmeter.awaitJobs(jobs -> !jobs.isEmpty()))
                .extracting(
                        JobReport::getScheduler,
                        JobReport::getApplication,
                        JobReport::getProject,
                        job -> job.getRequest().getRequirement(),
                        job -> job.getGpus().get(0).getUuid())
                .containsExactly(tuple(Scheduler.SYMPHONY, "Pricing", "/Risk", "select(gpushared > 0)", "GPU-b"));
    }

    @Test
    void itsServersLetNobodyInWithoutThePasswordsThatOnlyTheOwnerCanRead() throws Exception {
        Launcher.Started standalone = standalone();
        String port =
                Files.readString(jobmeter.home().resolve("postgresql/port")).strip();
        Map<String, String> intruder = new HashMap<>(kafkaClient());
        intruder.compute("sasl.jaas.config", (key, login) -> login.replaceFirst("password=\"", "$0x"));

        assertThatThrownBy(() -> DriverManager.getConnection(
                        "jdbc:postgresql://127.0.0.1:" + port + "/postgres", "jobmeter", "guess"))
                .hasMessageContaining("password authentication failed");
        try (Admin admin = new Kafka(intruder).admin()) {
            assertThatThrownBy(() -> admin.listTopics().names().get())
                    .hasCauseInstanceOf(SaslAuthenticationException.class);
        }
        try (Stream<Path> parts = Files.list(jobmeter.home())) {
            assertThat(parts).isNotEmpty().allSatisfy(part -> assertThat(
                            PosixFilePermissions.toString(Files.getPosixFilePermissions(part)))
                    .isEqualTo("rwx------"));
        }
        for (String server : List.of("kafka", "postgresql")) {
            String password = Files.readString(jobmeter.home().resolve(server + "/password"));
            assertThat(jobmeter.processes())
                    .noneMatch(
                            process -> process.info().commandLine().orElse("").contains(password));
        }
        assertThat(listeningAddresses()).hasSize(3).allMatch(address -> address.matches("(0{16}FFFF0000)?0100007F:.*"));
        standalone.signal("HUP").succeeds();
    }

    /** In the kernel's hexadecimal form, in which 127.0.0.1 is 0100007F. */
    private List<String> listeningAddresses() throws IOException {
        Set<String> sockets = new HashSet<>();
        for (ProcessHandle process : jobmeter.processes()) {
            for (File descriptor :
                    requireNonNullElse(new File("/proc/" + process.pid() + "/fd").listFiles(), new File[0])) {
                Launcher.target(descriptor.toPath()).ifPresent(target -> sockets.add(target.toString()));
            }
        }
        List<String> table = new ArrayList<>();
        for (Path file : List.of(Path.of("/proc/net/tcp"), Path.of("/proc/net/tcp6"))) {
            table.addAll(Files.exists(file) ? Files.readAllLines(file) : List.of());
        }
        return table.stream()
                .map(line -> line.strip().split("\\s+", -1))
                .filter(fields -> fields[3].equals("0A") && sockets.contains("socket:[" + fields[9] + "]"))
                .map(fields -> fields[1])
                .toList();
    }

    /** The command that runs a shell script as a user without rights. */
    private static String[] asNobody(String... scriptAndArguments) {
        return Stream.concat(
                        Stream.of("setpriv", "--reuid=nobody", "--regid=65534", "--clear-groups", "sh", "-c"),
                        Stream.of(scriptAndArguments))
                .toArray(String[]::new);
    }

    @Test
    void aSecondUserCanNeitherReadNorChangeAnythingInItsHome() throws Exception {
        Prerequisites.require(new UnixSystem().getUid() == 0, "root, to become a second user");
        Files.setPosixFilePermissions(directory, PosixFilePermissions.fromString("rwxr-xr-x"));
        Launcher.Started standalone = standalone();
        List<Path> files;
        try (Stream<Path> all = Files.walk(jobmeter.home())) {
            files = all.skip(1).toList();
        }
        Path list = Files.write(
                directory.resolve("files"),
                Stream.concat(
                                files.stream(),
                                Stream.of(
                                        Path.of("/proc/" + standalone.process().pid() + "/environ"), directory))
                        .map(Path::toString)
                        .toList());

        String reachable = Launcher.shell(directory, (Object[]) asNobody(
                "while read -r file; do if [ -r \"$file\" ] || [ -w \"$file\" ]; then echo \"$file\"; fi; done <\"$0\"",
                list.toString()));

        assertThat(files)
                .contains(
                        jobmeter.home().resolve("kafka/password"),
                        jobmeter.home().resolve("postgresql/password"),
                        jobmeter.home().resolve("spool"));
        assertThat(reachable.lines()).containsExactly(directory.toString());
        standalone.signal("TERM").succeeds();
    }

    @Test
    void theDemoWorksForAnOrdinaryUserAndLeavesNothingBehind() throws Exception {
        if (new UnixSystem().getUid() == 0) {
            // The checkout may lie where only root can go, so the user gets a copy.
            String copy =
                    "cd \"$0\" && cp -a --parents jobmeter deploy pom.xml cli/pom.xml cli/src/main cli/target/classpath"
                            + " node/target/classpath cli/target/lib \"$1\" && chown -R nobody \"$1\"";
            assertThat(new ProcessBuilder("sh", "-c", copy, Prerequisites.CHECKOUT.toString(), directory.toString())
                            .inheritIO()
                            .start()
                            .waitFor())
                    .isZero();
            jobmeter.with("HOME", directory).behind(asNobody("exec ./jobmeter \"$@\""));
        }

        List<JobReport> reports =
                jobmeter.start("demo", "--format", "json").succeeds().reports();

        assertThat(reports)
                .filteredOn(report -> report.getScheduler() == Scheduler.LOCAL)
                .singleElement()
                .satisfies(real -> {
                    assertThat(real.getState()).isEqualTo(JobState.COMPLETED);
                    assertThat(real.getUser()).isNotEqualTo("root");
                    assertThat(real.getCpuSeconds()).isPositive();
                    assertThat(real.getMemoryPeakBytes()).isCloseTo(128L << 20, withinPercentage(10));
                });
        assertThat(jobmeter.temporary()).isEmptyDirectory();
        assertThat(jobmeter.processes()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            jobs                                 | 1 | there is no data in
            jobs --set colect.interval=5s        | 2 | unknown setting colect.interval
            jobs --format xml                    | 2 | --format
            account                              | 2 | kafka.bootstrap.servers
            bridge                               | 2 | --scheduler
            run                                  | 2 | COMMAND
            replay --recording missing.avro      | 1 | missing.avro does not exist
            replay --recording /etc/passwd       | 1 | cannot read the recording /etc/passwd
            """)
    void namesTheCauseOfAnError(String arguments, int exitCode, String message) throws Exception {
        Launcher.Started command = jobmeter.start(arguments.split(" ", -1));

        assertThat(command.exitCode()).isEqualTo(exitCode);
        assertThat(command.err()).contains(message).doesNotContain("\tat ");
        assertThat(command.out()).isEmpty();
    }
}
