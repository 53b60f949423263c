package org.jobmeter.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import jakarta.mail.internet.MimeMessage;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jobmeter.schemas.Finding;
import org.jobmeter.schemas.JobReport;
import org.jobmeter.schemas.JobState;
import org.jobmeter.schemas.Severity;
import org.jobmeter.simulator.Cluster;
import org.jobmeter.simulator.Load;
import org.jobmeter.simulator.Run;
import org.jobmeter.simulator.Span;
import org.jobmeter.store.Batch;
import org.jobmeter.store.TestDatabase;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The mail service between a real database and a real SMTP server. */
class MailIT extends ProgramTestBase {
    private static JobReport model;

    private TestDatabase database;
    private Inbox inbox;

    @BeforeAll
    static void simulateARun() throws Exception {
        Span span = Simulated.lastHours(2);
        Cluster cluster = new Cluster("c", span, 1);
        cluster.run("1", new Span(span.fromMs() + 60_000, span.toMs() - 60_000))
                .owned("user1", "project1", "finetune")
                .cpu(8, new Load(900_000, 0.9, 0.7))
                .memory(9L << 30, 128L << 30)
                .on(cluster.host("n1", 1), Run.Seat.exclusive(0, new Load(600_000, 0, 0.2, 0.35, 0.1)));
        model = Simulated.store(cluster, TestDatabase.create().database()).get(0);
    }

    @BeforeEach
    void prepareServers() throws Exception {
        database = TestDatabase.create();
        database.database().migrate();
        Keys keys = Keys.make(directory);
        inbox = new Inbox(keys);
        jobmeter.with("JOBMETER_DATABASE_URL", database.url())
                .with("JOBMETER_MAIL_SERVER", "localhost:" + inbox.port)
                .with("JOBMETER_MAIL_USER", "jobmeter")
                .with("JOBMETER_MAIL_PASSWORD", Inbox.PASSWORD)
                .with("JOBMETER_MAIL_DOMAIN", "example.org")
                .with("JAVA_OPTS", keys.javaOptions());
    }

    @AfterEach
    void stopInbox() {
        inbox.close();
    }

    /** A run that has just ended, and whose owner asked for mail. */
    private static JobReport run(String id, String user, Consumer<JobReport> change) {
        JobReport report = JobReport.newBuilder(model)
                .setRunId("c/" + id + "/1/2")
                .setJobId(id)
                .setUser(user)
                .setEndedAt(Instant.now())
                .setFindings(List.of())
                .build();
        report.getRequest().setMailWanted(true);
        change.accept(report);
        return report;
    }

    private static JobReport run(String id, String user) {
        return run(id, user, unchanged -> {});
    }

    private void store(boolean replayed, JobReport... reports) {
        Batch batch = new Batch(replayed);
        for (JobReport report : reports) {
            if (report.getRevision() == 0) {
                batch.addLive(report.getRunId(), report);
            } else {
                batch.add(report);
                batch.addLive(report.getRunId(), null);
            }
        }
        batch.write(database.database());
    }

    /** All that has come, once a letter that was stored after all else has. */
    private List<String> settled() throws Exception {
        String id = UUID.randomUUID().toString();
        store(false, run(id, id));
        await().atMost(Launcher.PATIENCE)
                .until(() -> inbox.summary().toString().contains(id)
                        && database.rows("SELECT 1 FROM jobmeter.mail WHERE waiting")
                                .isEmpty());
        return inbox.summary().stream()
                .filter(line -> !line.matches("[\\p{XDigit}-]{36}@.*"))
                .toList();
    }

    @Test
    void eachRunGetsOneLetterThroughAnOutageARevisionAndAKill() throws Exception {
        store(false, run("history", "user1"));
        Launcher.Started first = jobmeter.start("mail").prints("ready");
        inbox.refusals.putAll(Map.of("user2@example.org", 451, "user3@example.org", 550));
        store(
                false,
                run("1", "user1"),
                run("2", "user2"),
                run("3", "user3"),
                run("unasked", "user1", run -> run.getRequest().setMailWanted(null)),
                run("imported", "user1", run -> run.setImported(true)),
                run("partial", "user1", run -> run.setComplete(false)));
        store(true, run("replayed", "user1"));
        await().atMost(Launcher.PATIENCE).until(() -> first.err().contains("cannot send mail through"));
        assertThat(jobmeter.start("mail", "--dry-run").succeeds().out().lines())
                .hasSize(3)
                .contains("user1@example.org  Job 1 (finetune): COMPLETED, exit code 0");

        first.signal("KILL").exitCode();
        Launcher.Started second = jobmeter.start("mail").prints("ready");
        inbox.start();
        store(false, run("1", "user1", run -> run.setRevision(2)));

        assertThat(settled())
                .map(line -> line.split(" \\(", -1)[0])
                .containsExactlyInAnyOrder("user1@example.org Job 1", "user2@example.org Job 2");
        assertThat(database.rows("SELECT error FROM jobmeter.mail WHERE sent_at IS NULL"))
                .containsExactly("550 not now");

        database.execute("UPDATE jobmeter_data.mail_due SET due_at = due_at - interval '1 hour'");
        assertThat(settled()).hasSize(3).last().asString().contains("Job partial");
        assertThat(second.signal("TERM").succeeds().err()).doesNotContain(Inbox.PASSWORD, "\tat ");
    }

    @Test
    void addressesPolicyOptOutCapArraysAndIdleWarnings() throws Exception {
        Path addresses = Files.write(
                directory.resolve("addresses"),
                "\uFEFFuser2 = Second User <second@example.net>\r\nuser3\u00A0=\u00A0none\r\n"
                        .getBytes(StandardCharsets.UTF_16LE));
        jobmeter.with("JOBMETER_MAIL_ADDRESSES", addresses)
                .with("JOBMETER_MAIL_POLICY", "findings")
                .with("JOBMETER_MAIL_HOURLY_CAP", 3)
                .with("JOBMETER_MAIL_IDLE_WARNING", "on");
        inbox.start();
        jobmeter.start("mail", "--opt-out").succeeds();
        jobmeter.start("mail").prints("ready");
        Consumer<JobReport> element = run -> run.setArrayId("9");
        Consumer<JobReport> live = run -> {
            run.setRevision(0);
            run.setState(JobState.RUNNING);
            run.setEndedAt(null);
        };
        JobReport idle = run(
                "idle",
                "user7",
                live.andThen(run -> run.setFindings(List.of(Finding.newBuilder()
                        .setCode("GPU_UNUSED")
                        .setTitle("idle GPUs")
                        .setSeverity(Severity.CRITICAL)
                        .setEvidence("")
                        .build()))));
        store(
                false,
                run("1", "user1", run -> run.getRequest().setMailTo("own@example.com")),
                run("2", "user2", run -> {
                    run.getRequest().setMailWanted(false);
                    run.setFindings(model.getFindings());
                }),
                run("3", "user3"),
                run("4", System.getProperty("user.name")),
                run("9_1", "user6", element),
                run("9_2", "user6", element.andThen(live)),
                idle);
        store(
                false,
                IntStream.range(10, 20).mapToObj(id -> run("" + id, "user5")).toArray(JobReport[]::new));

        assertThat(settled())
                .map(line -> line.replaceFirst(" \\(finetune\\): \\w+(, exit code 0)?", ""))
                .containsExactlyInAnyOrder(
                        "own@example.com Job 1",
                        "second@example.net Job 2 - GPUs mostly idle, too much memory requested, too large a GPU.",
                        "user7@example.org Job idle - Idle GPUs.",
                        "user5@example.org Job 10",
                        "user5@example.org Job 11",
                        "user5@example.org 8 runs of your jobs ended");

        store(false, run("9_2", "user6", element), idle, run("20", "user5"));
        await().atMost(Launcher.PATIENCE).until(() -> inbox.summary().toString().contains("Array"));
        assertThat(settled()).hasSize(7).last().isEqualTo("user6@example.org Array 9 (finetune): 2 elements");
    }

    @Test
    void theLetterShowsInABrowserAndAHostileNameStaysText() throws Exception {
        inbox.start();
        jobmeter.start("mail").prints("ready");
        store(false, run("4711", "user1", run -> run.setFindings(model.getFindings())), run("4712", "user2", run -> {
            run.setJobName("<script>alert(1)</script>\r\nBcc: x@example.com\u001b[2J =?UTF-8?Q?=0A?=");
            run.getRequest().setMailTo("a@example.com\r\nBcc: x@example.com");
        }));

        assertThat(settled())
                .hasSize(2)
                .last()
                .asString()
                .startsWith(
                        "user2@example.org Job 4712 (<script>alert(1)</script>\\u000d\\u000aBcc: x@example.com\\u001b[2J = ?UTF");
        MimeMessage hostile = inbox.about("Job 4712");
        assertThat(hostile.getHeader("Bcc")).isNull();
        assertThat(Inbox.text(hostile)).doesNotContain("\u001b");
        try (Browser browser = new Browser()) {
            assertThat(browser.show("hostile-mail", Inbox.html(hostile))).contains("<script>alert(1)</script>");
            assertThat(browser.show("mail", Inbox.html(inbox.about("Job 4711"))))
                    .containsSubsequence("GPUs mostly idle", "#SBATCH --mem=11G");
            assertThat(browser.drawn("img")).isEqualTo(3);
        }
    }

    @Test
    void aServerThatIsNotTrustedGetsNeitherThePasswordNorTheLetter() throws Exception {
        inbox.start();
        Launcher.Started mail = jobmeter.with("JAVA_OPTS", "").start("mail").prints("ready");
        store(false, run("1", "user1"));

        await().atMost(Launcher.PATIENCE).until(() -> mail.err().contains("certification path"));
        assertThat(inbox.messages).isEmpty();
        assertThat(database.rows("SELECT waiting FROM jobmeter.mail")).containsExactly("t");
    }
}
