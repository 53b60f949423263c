package org.jobmeter.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jobmeter.schemas.FreePort;
import org.jobmeter.schemas.JobReport;
import org.jobmeter.schemas.Json;
import org.jobmeter.schemas.Prerequisites;
import org.jobmeter.schemas.Topic;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Other programs beside a running pipeline. */
class ConsumersIT extends ProgramTestBase {
    private static HttpResponse<String> get(int port, String path) throws IOException, InterruptedException {
        return HttpClient.newHttpClient()
                .send(
                        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
                                .build(),
                        HttpResponse.BodyHandlers.ofString());
    }

    @Test
    void tailAndBothExamplesReadTheReportsThatTheDatabaseHas() throws Exception {
        Prerequisites.require(
                Files.exists(Path.of("/usr/lib/python3/dist-packages/confluent_kafka")),
                "Debian's python3-confluent-kafka and python3-avro");
        int port = FreePort.find();
        jobmeter.start("standalone", "--set", "metrics.address=" + port).prints("ready");
        jobmeter.start("simulate", "--past-hours", "3").prints("ready");
        List<String> expected =
                jobmeter
                        .awaitJobs(jobs ->
                                jobs.stream().filter(JobReport::getComplete).count() > 5)
                        .stream()
                        .filter(JobReport::getComplete)
                        .map(job -> job.getRunId() + " " + job.getRevision() + " "
                                + (job.getGpuEnergyJoules() == null ? "unknown" : Math.round(job.getGpuEnergyJoules())))
                        .toList();
        Path forJava = jobmeter.home().resolve("kafka/client.properties");
        Path forPython = Files.write(
                directory.resolve("librdkafka.properties"),
                List.of(
                        Files.readAllLines(forJava).get(0),
                        "security.protocol=SASL_PLAINTEXT",
                        "sasl.mechanism=PLAIN",
                        "sasl.username=jobmeter",
                        "sasl.password=" + Files.readString(jobmeter.home().resolve("kafka/password"))));
        Path examples = Prerequisites.CHECKOUT.resolve("examples");
        String jars = Stream.of(
                        "kafka-clients",
                        "lz4-java",
                        "slf4j-api",
                        "avro",
                        "jackson-core",
                        "jackson-databind",
                        "jackson-annotations")
                .map(name -> Prerequisites.CHECKOUT
                        .resolve("cli/target/lib/" + name + ".jar")
                        .toString())
                .collect(Collectors.joining(":"));

        for (Launcher.Started consumer : List.of(
                jobmeter.beside(
                        "java",
                        "-cp",
                        jars,
                        examples + "/src/main/java/org/jobmeter/examples/ReportConsumer.java",
                        forJava.toString()),
                jobmeter.beside(examples + "/report_consumer.py", forPython.toString()))) {
            for (String line : expected) {
                consumer.prints(line + "\n");
            }
        }

        assertThat(jobmeter.start("tail", "job-reports").succeeds().reports())
                .extracting(JobReport::getRunId)
                .containsAll(
                        expected.stream().map(line -> line.split(" ", -1)[0]).toList());
        for (Topic topic : EnumSet.complementOf(EnumSet.of(Topic.DEAD_LETTERS))) {
            assertThat(jobmeter.start("tail", topic.topicName(), "-n", "5", "--keys")
                            .succeeds()
                            .out()
                            .lines())
                    .as(topic.topicName())
                    .isNotEmpty()
                    .allMatch(line -> Json.read(line, JsonNode.class).has("value"));
        }
        assertThat(get(port, "/health").statusCode()).isEqualTo(200);
        assertThat(get(port, "/metrics").body())
                .containsPattern("\njobmeter_reports_issued_total [1-9]")
                .contains("jobmeter_healthy 1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"collect", "bridge", "account", "store", "mail"})
    void aServiceWhoseServersAreAwayIsUnhealthySaysSoOnceAndStopsCleanly(String service) throws Exception {
        int port = FreePort.find();
        Launcher.Started started = jobmeter.with("JOBMETER_METRICS_ADDRESS", port)
                .with("JOBMETER_KAFKA_BOOTSTRAP_SERVERS", "127.0.0.1:" + FreePort.find())
                .with(
                        "JOBMETER_DATABASE_URL",
                        "jdbc:postgresql://127.0.0.1:" + FreePort.find() + "/jobmeter?password=hush")
                .with("JOBMETER_MAIL_SERVER", "127.0.0.1:" + FreePort.find())
                .with("JOBMETER_SCHEDULER", "none")
                .start(service);

        await().atMost(Launcher.PATIENCE).until(() -> started.err().contains("trying again"));

        assertThat(get(port, "/health").statusCode()).isEqualTo(503);
        assertThat(get(port, "/metrics").body()).contains("jobmeter_healthy 0");
        assertThat(started.signal("TERM").succeeds().err().lines().filter(line -> !line.contains("No GPU")))
                .singleElement()
                .asString()
                .doesNotContain("hush");
    }
}
