package org.jobmeter.streams;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;
import static org.jobmeter.simulator.Load.steady;
import static org.jobmeter.simulator.Run.Seat.exclusive;
import static org.jobmeter.streams.Pipeline.T0;
import static org.jobmeter.streams.Pipeline.seconds;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongUnaryOperator;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.avro.specific.SpecificRecord;
import org.jobmeter.schemas.BridgeProgress;
import org.jobmeter.schemas.Caveat;
import org.jobmeter.schemas.EventKind;
import org.jobmeter.schemas.Gauge;
import org.jobmeter.schemas.JobEvent;
import org.jobmeter.schemas.JobReport;
import org.jobmeter.schemas.JobState;
import org.jobmeter.schemas.Json;
import org.jobmeter.schemas.LedgerAccount;
import org.jobmeter.schemas.NodeSample;
import org.jobmeter.schemas.SchedulerTotals;
import org.jobmeter.schemas.Topic;
import org.jobmeter.simulator.Cluster;
import org.jobmeter.simulator.Delivery;
import org.jobmeter.simulator.Host;
import org.jobmeter.simulator.Load;
import org.jobmeter.simulator.Run;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** When reports are issued and revised, and what becomes of input that is late, lost or wrong. */
class ReportLifeTest {
    private final Cluster cluster = Pipeline.cluster(400);
    private final Host n1 = cluster.host("n1", 1);
    private final Run run = cluster.run("1", seconds(10.5, 210.5)).on(n1, exclusive(0, steady(1)));
    private final Pipeline pipeline = new Pipeline();

    @AfterEach
    void close() {
        pipeline.close();
    }

    private List<SpecificRecord> events() {
        return cluster.events(Duration.ofSeconds(5));
    }

    private static List<BridgeProgress> progressAfter(Duration time) {
        return List.of(new BridgeProgress("c", Instant.ofEpochMilli(T0).plus(time), null));
    }

    private static Predicate<SpecificRecord> is(EventKind kind) {
        return record -> record instanceof JobEvent event && event.getKind() == kind;
    }

    @Test
    void aRunIsLiveUntilItsReportIsIssuedWithNoTimeLost() {
        List<SpecificRecord> records = Pipeline.prompt(cluster);
        int finish = records.indexOf(
                records.stream().filter(is(EventKind.FINISHED)).findFirst().orElseThrow());

        pipeline.send(records.subList(0, 1));
        assertThat(pipeline.live.values())
                .extracting(JobReport::getState, JobReport::getCoverage)
                .containsExactly(tuple(JobState.PENDING, null));

        pipeline.send(records.subList(1, finish));
        assertThat(pipeline.live.values()).singleElement().satisfies(live -> {
            assertThat(live)
                    .extracting(JobReport::getState, JobReport::getRevision, JobReport::getCoverage)
                    .containsExactly(JobState.RUNNING, 0, 1.0);
            // It is refreshed once a minute.
            assertThat(live.getGpuEnergyJoules()).isBetween(700 * 130.0, 700 * 200.0);
            assertThat(live.getCpuEfficiency()).isCloseTo(0.5, within(1e-6));
        });

        pipeline.send(records.subList(finish, finish + 5));
        assertThat(pipeline.report("1"))
                .extracting(JobReport::getRevision, JobReport::getComplete)
                .containsExactly(1, true);
        assertThat(pipeline.live).isEmpty();
    }

    @Test
    void aHostThatIsLateGivesAPartialReportAfterTheGraceAndThenARevision() {
        Host n2 = cluster.host("n2", 1);
        run.on(n2, exclusive(0, steady(1)));
        pipeline.send(events()).send(cluster.samples(n1)).after(Duration.ofSeconds(50));
        assertThat(pipeline.revisions).isEmpty();

        JobReport partial = pipeline.after(Duration.ofSeconds(15)).report("1");
        assertThat(partial)
                .extracting(
                        JobReport::getComplete,
                        JobReport::getCoverage,
                        JobReport::getGpuEnergyCoverage,
                        JobReport::getMemoryEfficiency)
                .containsExactly(false, 0.5, 0.5, null);
        assertThat(partial.getGpuHours()).isCloseTo(400 / 3600.0, within(1e-12));
        assertThat(partial.getCaveats())
                .extracting(Caveat::getCode, Caveat::getHost)
                .containsExactly(tuple("HOST_MISSING", "n2.example.org"));

        JobReport revised = pipeline.send(progressAfter(Duration.ofDays(6)))
                .after(Duration.ofDays(6))
                .send(cluster.samples(n2))
                .after(Duration.ofSeconds(3)) // More of its backlog might have followed.
                .report("1");
        assertThat(revised)
                .extracting(JobReport::getRevision, JobReport::getComplete)
                .containsExactly(2, true);
        assertThat(revised.getGpuEnergyJoules()).isCloseTo(2 * 700 * 200, within(0.01));
    }

    @Test
    void withNoSamplesAReportHasTheSchedulersFiguresAndNoZeros() {
        JobReport report = pipeline.send(events()).settle().report("1");

        assertThat(report)
                .extracting(JobReport::getCpuSeconds, JobReport::getCpuEfficiency, JobReport::getCoverage)
                .containsExactly(392.0, 0.49, 0.0);
        assertThat(report.getGpuHours()).isCloseTo(200 / 3600.0, within(1e-12));
        assertThat(report)
                .extracting(
                        JobReport::getGpuEnergyJoules,
                        JobReport::getGpuUtilization,
                        JobReport::getIdleGpuHours,
                        JobReport::getMemoryPeakBytes)
                .containsOnlyNulls();
    }

    @Test
    void beyondTheLateLimitNothingIsRevisedAndNothingIsKept() {
        cluster.run("2", seconds(20, 30)).on(cluster.host("n2", 1), exclusive(0, steady(1)));
        pipeline.send(events()).send(cluster.samples(n1)).settle();
        pipeline.send(progressAfter(Duration.ofDays(8))).after(Duration.ofDays(8));
        assertThat(pipeline.stateEntries()).as("only each stage's progress").isEqualTo(2);

        pipeline.send(Pipeline.prompt(cluster)).settle();
        assertThat(pipeline.revisions).hasSize(2);
        assertThat(pipeline.live).isEmpty();
    }

    @Test
    void samplesWaitADayForTheBridgeAndAreThenNotAttributable() {
        pipeline.send(cluster.samples(n1)).after(Duration.ofHours(23));
        assertThat(pipeline.ledger).isEmpty();

        JobReport report =
                pipeline.after(Duration.ofHours(2)).send(events()).settle().report("1");
        assertThat(pipeline.joules(LedgerAccount.NOT_ATTRIBUTABLE)).isCloseTo(70 * 400 + 630 * 200, within(0.01));
        assertThat(report.getGpuEnergyJoules()).isNull();
        assertThat(report.getGpuHours()).isCloseTo(200 / 3600.0, within(1e-12));
    }

    @Test
    void oneClustersStalledBridgeDoesNotHoldUpAnotherWithTheSameHostAndJob() {
        List<SpecificRecord> records = new ArrayList<>();
        for (String name : List.of("stalled", "well")) {
            Cluster each = new Cluster(name, seconds(0, 200), 1);
            each.run("1", seconds(10, 110)).on(each.host("n1", 1), exclusive(0, steady(1)));
            Pipeline.prompt(each).stream()
                    .filter(record -> name.equals("well") || record instanceof NodeSample)
                    .forEach(records::add);
        }

        assertThat(pipeline.send(records).revisions)
                .extracting(
                        JobReport::getCluster,
                        JobReport::getComplete,
                        report -> Math.round(report.getGpuEnergyJoules()))
                .containsExactly(tuple("well", true, 70_000L));
    }

    @Test
    void aFinishIsEnoughIfItComesInTime() {
        run.withoutStartEvent();

        assertThat(Pipeline.of(new Delivery(cluster, Duration.ofMinutes(5)).prompt())
                        .report("1")
                        .getGpuEnergyJoules())
                .isCloseTo(700 * 200, within(0.01));
    }

    @Test
    void aStartThatNeverCameMovesNoEnergyAndTheRunStillBillsItsHours() {
        run.withoutStartEvent();
        JobReport report = pipeline.send(Pipeline.prompt(cluster)).settle().report("1");

        assertThat(report.getCaveats()).extracting(Caveat::getCode).contains("LATE_EVENT");
        assertThat(report.getGpuEnergyCoverage()).isLessThan(0.02);
        assertThat(report.getGpuHours() * 3600).isCloseTo(200.5, within(1e-9));
        assertThat(report.getCpuSeconds()).isEqualTo(400);
    }

    @Test
    void aFinishThatNeverComesIsFoundByTheNextCensus() {
        run.withoutFinishEvent();
        JobReport report = pipeline.send(Pipeline.prompt(cluster)).settle().report("1");

        assertThat(report)
                .extracting(JobReport::getState, JobReport::getComplete)
                .containsExactly(JobState.UNKNOWN, false);
        assertThat(report.getRunSeconds()).isBetween(200.0, 260.0);
        assertThat(pipeline.live).isEmpty();
    }

    @Test
    void aFinishMissedWhileTheBridgeWasDownEndsAtTheNodesBoundary() {
        run.withoutFinishEvent();
        List<SpecificRecord> events = events().stream()
                .filter(record -> !(record instanceof BridgeProgress progress)
                        || !seconds(100, 358).contains(progress.getThrough().toEpochMilli()))
                .toList();
        JobReport report =
                pipeline.send(cluster.samples(n1)).send(events).settle().report("1");

        assertThat(report.getEndedAt()).isEqualTo(Instant.ofEpochMilli(T0 + 210_500));
        assertThat(report.getGpuEnergyJoules()).isCloseTo(700 * 200, within(0.01));
    }

    @Test
    void aLateEventCorrectsTheSchedulersFieldsAndMovesNoEnergy() {
        JobReport first = pipeline.send(Pipeline.prompt(cluster)).report("1");
        JobEvent correction = (JobEvent)
                events().stream().filter(is(EventKind.FINISHED)).findFirst().orElseThrow();
        correction.setAt(correction.getAt().minusSeconds(100));
        correction.getOutcome().setState(JobState.TIMEOUT);

        JobReport second =
                pipeline.send(List.of(correction, correction)).settle().report("1");

        assertThat(second)
                .extracting(JobReport::getRevision, JobReport::getState, JobReport::getRunSeconds, JobReport::getGpus)
                .containsExactly(2, JobState.TIMEOUT, 100.0, first.getGpus());
    }

    @Test
    void aRecordThatCannotBeUsedIsADeadLetterAndStallsNothing() {
        List<NodeSample> bad = cluster.samples(n1).subList(0, 3);
        bad.get(0).getReadings().get(0).setAtMs(System.currentTimeMillis() + 3_600_000);
        bad.get(1).getReadings().get(0).getGpus().get(0).setPowerWatts(new Gauge(Float.NaN, 1f, 1f));
        bad.get(2).getReadings().get(0).getGpus().get(0).setGpu(5);
        pipeline.send(Topic.NODE_SAMPLES.topicName(), "c/n1", "text".getBytes(UTF_8));
        pipeline.send(Topic.JOB_EVENTS.topicName(), "c", Accounting.endOfInput());
        pipeline.send(Topic.JOB_EVENTS.topicName(), null, null);
        pipeline.send(bad).send(Pipeline.prompt(cluster));

        assertThat(pipeline.deadLetters)
                .extracting(letter -> letter.getReason().substring(0, 12))
                .containsExactly(
                        "not in Avro ", "unknown sche", "not in Avro ", "its time, 20", "power is out", "a reading na");
        assertThat(pipeline.report("1").getGpuEnergyJoules()).isCloseTo(700 * 200, within(0.01));
    }

    @Test
    void aSchedulersFigureThatCannotBeIsUnknownAndItsRunIsKept() {
        List<SpecificRecord> records = Pipeline.prompt(cluster);
        JobEvent finish = (JobEvent)
                records.stream().filter(is(EventKind.FINISHED)).findFirst().orElseThrow();
        finish.getOutcome().getTotals().setCpuSeconds(Double.NaN);
        finish.getOutcome().getTotals().setMemoryPeakBytes(-1L);

        assertThat(pipeline.send(records).report("1").getSchedulerTotals())
                .isEqualTo(SchedulerTotals.newBuilder().build());
    }

    @Test
    void aMonthLongRunKeepsItsChartsWithinTheirBudget() {
        Cluster month = Pipeline.cluster(1000);
        Run wide = month.run("1", seconds(10, 990));
        IntStream.range(0, 4)
                .forEach(n -> wide.on(
                        month.host("n" + n, 8),
                        IntStream.range(0, 8)
                                .mapToObj(gpu -> exclusive(gpu, new Load(490_000, 1, 0)))
                                .toArray(Run.Seat[]::new)));
        // Slowed down: each simulated second is 44 minutes.
        LongUnaryOperator stretch = ms -> T0 + (ms - T0) * 2640;
        List<SpecificRecord> records = new ArrayList<>();
        for (SpecificRecord record : Pipeline.prompt(month)) {
            if (record instanceof NodeSample sample) {
                sample.setIntervalMs(sample.getIntervalMs() * 2640);
                sample.getReadings().forEach(reading -> reading.setAtMs(stretch.applyAsLong(reading.getAtMs())));
                records.add(sample);
            } else if (is(EventKind.FINISHED).test(record) && record instanceof JobEvent finish) {
                finish.setAt(Instant.ofEpochMilli(stretch.applyAsLong(T0 + 990_000)));
                finish.getJob().setStartedAt(Instant.ofEpochMilli(stretch.applyAsLong(T0 + 10_000)));
                records.add(0, finish);
            }
        }
        JobReport report =
                pipeline.send(records).send(progressAfter(Duration.ofDays(31))).report("1");

        assertThat(report.getRunSeconds()).isGreaterThan(29 * 86_400.0);
        assertThat(Json.write(report.getTimelines()).length()).isLessThanOrEqualTo(256_000);
        assertThat(report.getTimelines())
                .filteredOn(timeline -> timeline.getGpuUuid() != null)
                .hasSize(32 * 3);
        List<Float> utilization = report.getTimelines().stream()
                .filter(timeline -> timeline.getMetric().equals("gpu_utilization"))
                .findFirst()
                .orElseThrow()
                .getValues();
        assertThat(utilization).hasSizeBetween(64, 128).startsWith(100f).endsWith(0f);
    }
}
