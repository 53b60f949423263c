package org.jobmeter.cli;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import jakarta.mail.internet.MimeMessage;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jobmeter.schemas.JobReport;
import org.jobmeter.simulator.Span;
import org.jobmeter.store.Store;
import org.jobmeter.store.TestDatabase;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A seeded run of faults on real processes: {@code -Dfaults=200 -Dseed=2} makes a long one. */
@Tag("testbed")
class FaultsIT extends ProgramTestBase {
    private static final int FAULTS = Integer.getInteger("faults", Mishap.values().length);
    private static final long SEED = Long.getLong("seed", 1);
    private static final long MS_PER_FAULT = Duration.ofMinutes(4).toMillis();
    private static final Duration RECOVERY = Duration.ofMinutes(3);

    private final Span span = Simulated.lastHours(1 + (int) (FAULTS * MS_PER_FAULT / 3_600_000));
    private final Random random = new Random(SEED);
    private long nowMs = span.fromMs();
    private long limitMs;

    /** Everything but the times at which things were issued and stored, and the last periods, which stay open. */
    private List<String> figures(TestDatabase database) throws SQLException {
        return database.rows("""
                SELECT (to_jsonb(r) - 'revision' - 'issued_at' - 'stored_at')::text FROM jobmeter.job_reports r
                UNION ALL SELECT to_jsonb(e)::text FROM jobmeter.job_events e
                UNION ALL SELECT to_jsonb(l)::text FROM jobmeter.gpu_ledger l
                          WHERE account = 'RUN' OR period_start < to_timestamp(%d) - interval '20 minutes'
                UNION ALL SELECT concat_ws(' ', host, count(*), sum(energy_millijoules)) FROM jobmeter.gpu_samples GROUP BY host
                UNION ALL SELECT 'live: ' || run_id FROM jobmeter.live_jobs
                ORDER BY 1""".formatted(span.toMs() / 1000));
    }

    /** Each kind once in a random order, and so on. */
    private List<Mishap> mishaps() {
        List<Mishap> all = new ArrayList<>();
        while (all.size() < FAULTS) {
            List<Mishap> round = new ArrayList<>(List.of(Mishap.values()));
            Collections.shuffle(round, random);
            all.addAll(round);
        }
        return all.subList(0, FAULTS);
    }

    /** A minute for each second, up to the limit for the present fault. */
    private void pass(int leastSeconds, int mostSeconds) throws InterruptedException {
        for (int tenth = random.nextInt(10 * leastSeconds, 10 * mostSeconds); tenth >= 0; tenth--) {
            moveClock(Math.min(limitMs, nowMs + 6_000));
            Thread.sleep(100);
        }
    }

    private void moveClock(long toMs) {
        nowMs = toMs;
        SimulatedSide.write(directory.resolve("clock"), toMs);
    }

    @Test
    void theFiguresAreThoseOfAnUndisturbedRunAndEachLetterIsSentOnce() throws Exception {
        Testbed.require();
        TestDatabase undisturbed = TestDatabase.create();
        List<JobReport> reports = Simulated.store(SimulatedSide.cluster(span, SEED), undisturbed.database());
        List<String> expected = figures(undisturbed);
        long letters = reports.stream()
                .map(report -> requireNonNullElse(report.getArrayId(), report.getRunId()))
                .distinct()
                .count();
        List<Mishap> mishaps = mishaps();
        moveClock(nowMs);

        try (Installation site = new Installation(jobmeter, directory, span, SEED)) {
            for (String part : Installation.PARTS) { // Before the brokers, and each before the one that it needs.
                site.start(part);
            }
            site.brokers.start();
            site.awaitReady();
            for (int number = 0; number < FAULTS; number++) {
                System.out.printf("%tT fault %d: %s%n", System.currentTimeMillis(), number + 1, mishaps.get(number));
                limitMs = span.fromMs() + span.ms() * (2 * number + 1) / (2L * FAULTS);
                pass(1, 3);
                limitMs = span.fromMs() + span.ms() * (number + 1) / FAULTS;
                mishaps.get(number).strike(site, random, this::pass);
                pass(0, 1);
                site.awaitReady();
            }
            moveClock(span.toMs() + 50_000);

            awaitFigures(site.database(), expected);
            assertThat(site.database().rows("SELECT reason FROM jobmeter.dead_letters"))
                    .isEmpty();
            await().atMost(RECOVERY).pollInterval(Duration.ofSeconds(2)).untilAsserted(() -> assertThat(
                            messageIds(site).stream().distinct().count())
                    .isEqualTo(letters));
            assertThat(site.inbox.messages.size() - letters)
                    .isBetween(
                            0L,
                            mishaps.stream().filter(Mishap::mayRepeatALetter).count());
            for (Launcher.Started part : site.everStarted) {
                assertThat(part.err()).doesNotContain("\tat ").hasSizeLessThan(500 * (FAULTS + 4));
            }
            System.out.printf(
                    "%d faults: %d rows of %d runs are equal; %d letters, %d repeated%n",
                    FAULTS, expected.size(), reports.size(), letters, site.inbox.messages.size() - letters);

            TestDatabase rebuilt = TestDatabase.create();
            new Store(site.brokers.direct(), rebuilt.database()).catchUp();
            awaitFigures(rebuilt, expected);
        }
    }

    private void awaitFigures(TestDatabase database, List<String> expected) {
        await().atMost(RECOVERY).pollInterval(Duration.ofSeconds(5)).untilAsserted(() -> {
            List<String> found = figures(database);
            assertThat(Stream.concat(
                            without(expected, found).map("missing "::concat),
                            without(found, expected).map("extra "::concat)))
                    .isEmpty();
            assertThat(found).hasSameSizeAs(expected);
        });
    }

    private static Stream<String> without(List<String> rows, List<String> others) {
        return rows.stream().filter(Predicate.not(Set.copyOf(others)::contains)).limit(2);
    }

    private static List<String> messageIds(Installation site) throws jakarta.mail.MessagingException {
        List<String> ids = new ArrayList<>();
        for (MimeMessage message : site.inbox.messages) {
            ids.add(message.getMessageID());
        }
        return ids;
    }
}
