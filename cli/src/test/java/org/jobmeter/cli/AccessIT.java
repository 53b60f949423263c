package org.jobmeter.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ScramCredentialInfo;
import org.apache.kafka.clients.admin.ScramMechanism;
import org.apache.kafka.clients.admin.UserScramCredentialUpsertion;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.jobmeter.schemas.Kafka;
import org.jobmeter.schemas.KafkaPublisher;
import org.jobmeter.schemas.Prerequisites;
import org.jobmeter.schemas.Topic;
import org.jobmeter.simulator.Cluster;
import org.jobmeter.simulator.Host;
import org.jobmeter.simulator.Load;
import org.jobmeter.simulator.Run;
import org.jobmeter.simulator.Span;
import org.jobmeter.store.TestDatabase;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The services with the least rights that the docs give them, on a Kafka with SASL, TLS and ACLs. */
class AccessIT extends ProgramTestBase {
    private static final List<String> SERVICES = List.of("collect", "bridge", "store", "account");
    private static final Pattern ACL =
            Pattern.compile("(?m)^\\| `(\\w+)` \\| (topic|group|transactional id) \\| ([^|]+) \\| ([^|]+) \\|$");
    private static final String SECRET = "s3cret-of-";

    private Keys keys;
    private Brokers brokers;

    @BeforeEach
    void startKafka() throws Exception {
        keys = Keys.make(directory);
        brokers = new Brokers(
                directory.resolve("kafka"),
                1,
                "listener.security.protocol.map=CONTROLLER:PLAINTEXT,INTERNAL:PLAINTEXT,CLIENT:SASL_SSL",
                "sasl.enabled.mechanisms=SCRAM-SHA-512",
                "listener.name.client.scram-sha-512.sasl.jaas.config=org.apache.kafka.common.security.scram.ScramLoginModule required;",
                "ssl.keystore.location=" + keys.store(),
                "ssl.keystore.password=" + Keys.PASSWORD,
                "authorizer.class.name=org.apache.kafka.metadata.authorizer.StandardAuthorizer",
                "super.users=User:ANONYMOUS");
        brokers.start();
        try (Admin admin = brokers.direct().admin()) {
            for (String service : SERVICES) {
                admin.alterUserScramCredentials(List.of(new UserScramCredentialUpsertion(
                                service,
                                new ScramCredentialInfo(ScramMechanism.SCRAM_SHA_512, 4096),
                                SECRET + service)))
                        .all()
                        .get();
            }
            admin.createAcls(documentedAcls()).all().get();
        }
    }

    @AfterEach
    void stopKafka() throws IOException {
        brokers.close();
    }

    private static List<AclBinding> documentedAcls() throws IOException {
        List<AclBinding> acls = new ArrayList<>();
        for (MatchResult row : ACL.matcher(Files.readString(Prerequisites.CHECKOUT.resolve("docs/security.md")))
                .results()
                .toList()) {
            for (String name : row.group(3).replace("`", "").split(", ", -1)) {
                for (String operation : row.group(4).split(", ", -1)) {
                    acls.add(new AclBinding(
                            new ResourcePattern(
                                    ResourceType.fromString(row.group(2).replace(' ', '_')),
                                    name.replace("*", ""),
                                    name.endsWith("*") ? PatternType.PREFIXED : PatternType.LITERAL),
                            new AccessControlEntry(
                                    "User:" + row.group(1),
                                    "*",
                                    AclOperation.fromString(operation),
                                    AclPermissionType.ALLOW)));
                }
            }
        }
        return acls;
    }

    private Map<String, String> client(String user, String password) {
        return Map.of(
                "bootstrap.servers",
                brokers.address(),
                "security.protocol",
                "SASL_SSL",
                "sasl.mechanism",
                "SCRAM-SHA-512",
                "sasl.jaas.config",
                "org.apache.kafka.common.security.scram.ScramLoginModule required username=\"%s\" password=%s;"
                        .formatted(user, password),
                "ssl.truststore.location",
                keys.store().toString(),
                "ssl.truststore.password",
                Keys.PASSWORD);
    }

    private Launcher.Started start(String command, String user, String password, String... more) throws IOException {
        List<String> settings = new ArrayList<>(List.of("scheduler=none", "topics.partitions=2"));
        settings.addAll(List.of(more));
        client(user, password).forEach((key, value) -> settings.add("kafka." + key + "=" + value));
        return jobmeter.start(
                command,
                "--config",
                Files.write(Files.createTempFile(directory, "settings", ""), settings)
                        .toString());
    }

    @Test
    void theDocumentedRightsAreEnoughAndANodeCanWriteOnlySamples() throws Exception {
        TestDatabase database = TestDatabase.create();
        List<Launcher.Started> services = new ArrayList<>();
        for (String service : SERVICES) {
            services.add(start(service, service, '"' + SECRET + service + '"', "database.url=" + database.url()));
        }
        for (Launcher.Started service : services) {
            service.prints("ready");
        }
        Span span = Simulated.lastHours(1);
        Cluster cluster = new Cluster("c", span, 1);
        Host host = cluster.host("n1", 1);
        cluster.run("1", new Span(span.fromMs() + 60_000, span.fromMs() + 160_000))
                .on(host, Run.Seat.exclusive(0, Load.steady(1)));

        try (KafkaPublisher node = publisher("collect", Topic.NODE_SAMPLES);
                KafkaPublisher bridge = publisher("bridge", Topic.JOB_EVENTS)) {
            node.publish(cluster.samples(host));
            bridge.publish(cluster.events(Duration.ofSeconds(10)));
            for (Topic topic : EnumSet.complementOf(EnumSet.of(Topic.NODE_SAMPLES))) {
                assertThatThrownBy(() -> node.send(List.of(new ProducerRecord<>(topic.topicName(), "c", new byte[1]))))
                        .hasRootCauseInstanceOf(TopicAuthorizationException.class);
            }
        }

        await().atMost(Launcher.PATIENCE).pollInterval(Duration.ofSeconds(1)).untilAsserted(() -> {
            assertThat(database.rows("SELECT round(gpu_energy_joules) FROM jobmeter.job_reports WHERE complete"))
                    .containsExactly("70000");
            assertThat(database.rows("SELECT DISTINCT consumer FROM jobmeter.consumers"))
                    .hasSize(2);
            assertThat(database.rows(
                            "SELECT cluster FROM jobmeter.collectors INTERSECT SELECT cluster FROM jobmeter.bridges"))
                    .hasSize(2);
        });
        assertThat(jobmeter.processes())
                .noneMatch(process -> process.info().commandLine().orElse("").contains(SECRET));
        for (Launcher.Started service : services) {
            assertThat(service.signal("TERM").succeeds().err()).doesNotContain(SECRET, "ERROR", "uthoriz");
        }
    }

    private KafkaPublisher publisher(String user, Topic topic) {
        return KafkaPublisher.to(new Kafka(client(user, '"' + SECRET + user + '"')), topic);
    }

    @Test
    void aWrongOrBadlyQuotedPasswordIsNamedAsTheCauseAndNotShown() throws Exception {
        Map<String, String> causes =
                Map.of('"' + SECRET + "nobody\"", "Authentication failed", "\"x\" " + SECRET + "x", "sasl.jaas.config");
        for (Map.Entry<String, String> cause : causes.entrySet()) {
            Launcher.Started doctor = start("doctor", "collect", cause.getKey());
            Launcher.Started account = start("account", "account", cause.getKey());
            assertThat(doctor.exitCode()).isEqualTo(1);
            await().atMost(Launcher.PATIENCE).until(() -> account.err().contains(cause.getValue()));
            assertThat(doctor.out() + doctor.err()).contains(cause.getValue()).doesNotContain(SECRET);
            account.signal("TERM").exitCode();
            assertThat(account.err()).doesNotContain(SECRET).hasLineCount(1);
        }
        Launcher.Started flagged =
                jobmeter.start("jobs", "--set", "database.url=jdbc:postgresql://localhost/x?password=" + SECRET);
        assertThat(flagged.exitCode()).isEqualTo(2);
        assertThat(flagged.err())
                .contains("database.url must come from the settings file")
                .doesNotContain(SECRET);
    }
}
