package org.jobmeter.streams;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;
import static org.jobmeter.simulator.Load.steady;
import static org.jobmeter.simulator.Run.Seat.exclusive;
import static org.jobmeter.streams.Pipeline.T0;
import static org.jobmeter.streams.Pipeline.prompt;
import static org.jobmeter.streams.Pipeline.seconds;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.avro.specific.SpecificRecord;
import org.assertj.core.data.Offset;
import org.jobmeter.schemas.Caveat;
import org.jobmeter.schemas.EdgeMethod;
import org.jobmeter.schemas.EnergyMethod;
import org.jobmeter.schemas.Gauge;
import org.jobmeter.schemas.GpuUsage;
import org.jobmeter.schemas.HostPlacement;
import org.jobmeter.schemas.HostUsage;
import org.jobmeter.schemas.Identification;
import org.jobmeter.schemas.JobEvent;
import org.jobmeter.schemas.JobReport;
import org.jobmeter.schemas.LedgerAccount;
import org.jobmeter.schemas.NodeSample;
import org.jobmeter.schemas.Percentages;
import org.jobmeter.schemas.Reading;
import org.jobmeter.schemas.Source;
import org.jobmeter.simulator.Cluster;
import org.jobmeter.simulator.Delivery;
import org.jobmeter.simulator.Host;
import org.jobmeter.simulator.Load;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Figures worked out apart from the code. A simulated GPU draws 70 W, and 630 W more at full load. */
class AccountingRulesTest {
    private static final Offset<Double> MILLIJOULES = within(0.005);
    private static final long GIB = 1L << 30;

    private final Cluster cluster = Pipeline.cluster(400);
    private final Host n1 = cluster.host("n1", 2);

    private static Stream<String> caveats(JobReport report) {
        return report.getCaveats().stream().map(Caveat::getCode);
    }

    /** The cluster's records after a change to each one of a type. */
    private <T> List<SpecificRecord> altered(Class<T> type, Consumer<T> change) {
        List<SpecificRecord> records = prompt(cluster);
        records.stream().filter(type::isInstance).map(type::cast).forEach(change);
        return records;
    }

    private List<SpecificRecord> withReadings(Consumer<Reading> change) {
        return altered(NodeSample.class, sample -> sample.getReadings().forEach(change));
    }

    private List<SpecificRecord> withPlacements(Consumer<HostPlacement> change) {
        return altered(JobEvent.class, event -> Stream.ofNullable(event.getPlacement())
                .flatMap(placement -> placement.getHosts().stream())
                .forEach(change));
    }

    @Test
    void aSimulatedClusterCanFollowAnotherOnTheSameHosts() {
        Cluster next = new Cluster("c", seconds(420, 800), 2);
        next.run("later", seconds(500.3, 600.3)).on(next.host("n1", 2), exclusive(0, steady(1)));

        Pipeline pipeline = Pipeline.of(
                Stream.concat(prompt(cluster).stream(), prompt(next).stream()).toList());

        assertThat(pipeline.report("later").getGpuEnergyJoules()).isCloseTo(70_000, MILLIJOULES);
    }

    @Test
    void theSchedulersIdsAreMinorNumbersAndAnUntouchedGpuIsCharged() {
        cluster.run("busy", seconds(10.3, 110.3)).on(n1, exclusive(0, steady(1)));
        cluster.run("idle", seconds(20.6, 70.6)).on(n1, exclusive(1, steady(0)));
        Pipeline pipeline = Pipeline.of(cluster);

        GpuUsage busy = pipeline.report("busy").getGpus().get(0);
        GpuUsage idle = pipeline.report("idle").getGpus().get(0);
        assertThat(List.of(busy.getUuid(), idle.getUuid())).containsExactly(n1.uuid(0), n1.uuid(1));
        assertThat(busy.getEnergyJoules()).isCloseTo(700 * 100, MILLIJOULES);
        assertThat(busy.getEvidence().getCounterEndMillijoules()
                        - busy.getEvidence().getCounterStartMillijoules())
                .isEqualTo(Math.round(busy.getEnergyJoules() * 1000));
        assertThat(idle.getEnergyJoules()).isCloseTo(70 * 50, MILLIJOULES);
        assertThat(idle.getUtilization()).isEqualTo(new Percentages(0.0, 0.0, 0.0));
        assertThat(idle.getIdleGpuHours()).isCloseTo(50 / 3600.0, within(1e-12));
        assertThat(pipeline.joules(LedgerAccount.UNALLOCATED)).isCloseTo(70 * (800 - 150), MILLIJOULES);
    }

    @Test
    void idsThatDisagreeWithTheProcessesStandAndAreReported() {
        cluster.run("1", seconds(10, 110)).on(n1, exclusive(0, steady(1)));
        Pipeline pipeline =
                Pipeline.of(withPlacements(host -> host.getGpus().get(0).setId(1)));

        assertThat(pipeline.report("1").getGpuEnergyJoules()).isCloseTo(70 * 100, MILLIJOULES);
        assertThat(caveats(pipeline.report("1"))).containsExactly("GPU_MISMATCH");
        assertThat(pipeline.joules(LedgerAccount.OUTSIDE_JOBS)).isCloseTo(700 * 100, MILLIJOULES);
    }

    @ParameterizedTest
    @CsvSource({"n1, 1", "N1.example.org, 1", "n1@cluster, 1", "n1-ib, 1", "n1-ib.example.org, 1", "n10, 0", "n, 0"})
    void hostNamesMatchAcrossSpellingsAndNeverBySubstring(String spelling, double coverage) {
        cluster.run("1", seconds(10, 110)).on(n1, exclusive(0, steady(1)));

        assertThat(Pipeline.of(withPlacements(host -> host.setHost(spelling)))
                        .report("1")
                        .getCoverage())
                .isEqualTo(coverage);
    }

    @Test
    void aCountAloneIsPlacedByTheWholeHostOrTheProcessesOrLeftUnknown() {
        cluster.run("all", seconds(10, 30)).countOnly().on(n1, exclusive(0, steady(0)), exclusive(1, steady(0)));
        cluster.run("used", seconds(40, 80)).countOnly().on(n1, exclusive(1, steady(0.5)));
        cluster.run("unused", seconds(100, 136)).countOnly().on(n1, exclusive(1, steady(0)));
        Pipeline pipeline = Pipeline.of(cluster);

        assertThat(pipeline.report("all").getGpuEnergyJoules()).isCloseTo(2 * 70 * 20, MILLIJOULES);
        assertThat(pipeline.report("used").getGpus())
                .extracting(GpuUsage::getUuid, GpuUsage::getIdentifiedBy)
                .containsExactly(tuple(n1.uuid(1), Identification.PROCESSES));
        assertThat(pipeline.report("used").getGpuEnergyJoules()).isCloseTo(385 * 40, MILLIJOULES);
        assertThat(pipeline.report("unused").getGpuEnergyJoules()).isNull();
        assertThat(pipeline.report("unused").getGpuHours()).isCloseTo(0.01, within(1e-12));
    }

    @Test
    void aJobsEnvironmentTakesNoGpuFromAnother() {
        cluster.run("owner", seconds(10, 110)).on(n1, exclusive(0, steady(1)));
        cluster.run("liar", seconds(40, 76)).countOnly().on(n1, exclusive(1, steady(0)));
        Pipeline pipeline =
                Pipeline.of(withReadings(reading -> reading.getJobs().forEach(job -> job.setClaimedGpus(List.of(0)))));

        assertThat(pipeline.report("owner").getGpuEnergyJoules()).isCloseTo(700 * 100, MILLIJOULES);
        assertThat(pipeline.report("liar").getGpuEnergyJoules()).isNull();
        assertThat(pipeline.report("liar").getGpuHours()).isCloseTo(0.01, within(1e-12));
    }

    @Test
    void shortJobsThatPassAGpuOnWithinOneIntervalEachGetTheirOwn() {
        cluster.run("1", seconds(11.1, 13.1)).on(n1, exclusive(0, steady(1)));
        cluster.run("2", seconds(13.2, 13.6)).on(n1, exclusive(0, steady(0.5)));
        cluster.run("3", seconds(13.7, 15.7)).on(n1, exclusive(0, steady(0)));
        Pipeline pipeline = Pipeline.of(new Delivery(cluster, Duration.ofMinutes(1)).prompt());

        assertThat(pipeline.report("1").getGpuEnergyJoules()).isCloseTo(1400, MILLIJOULES);
        assertThat(pipeline.report("2").getGpuEnergyJoules()).isCloseTo(154, MILLIJOULES);
        assertThat(pipeline.report("3").getGpuEnergyJoules()).isCloseTo(140, MILLIJOULES);
        assertThat(pipeline.report("2").getCpuEfficiency())
                .as("in no whole second")
                .isNull();
    }

    @Test
    void withoutBoundarySamplesTheCounterIsInterpolatedAtTheSchedulersTimes() {
        cluster.run("1", seconds(13.5, 47.5)).unseenOnNode().on(n1, exclusive(0, steady(0)));
        JobReport report = Pipeline.of(cluster).report("1");

        assertThat(report.getHostUsage().get(0))
                .extracting(HostUsage::getWindowStart, HostUsage::getStartMethod, HostUsage::getEndMethod)
                .containsExactly(Instant.ofEpochMilli(T0 + 13_000), EdgeMethod.SCHEDULER, EdgeMethod.SCHEDULER);
        assertThat(report.getGpuEnergyJoules()).isCloseTo(70 * 34, MILLIJOULES);
        assertThat(report.getMemoryPeakBytes()).isNull();
    }

    @ParameterizedTest
    @CsvSource({"4000, BOUNDARY_SAMPLE", "-4000, BOUNDARY_SAMPLE", "6000, SCHEDULER", "-6000, SCHEDULER"})
    void anEdgeMovesToABoundarySampleOnlyWithinFiveSeconds(long clockErrorMs, EdgeMethod method) {
        cluster.run("1", seconds(30.1, 130.1)).on(n1.clockOff(clockErrorMs), exclusive(0, steady(1)));

        assertThat(Pipeline.of(cluster).report("1").getHostUsage().get(0))
                .extracting(HostUsage::getStartMethod, HostUsage::getEndMethod)
                .containsOnly(method);
    }

    @Test
    void aJobWhoseCgroupComesAndGoesWithItsStepsHasOneWindowAndAllTheirCpuTime() {
        cluster.run("1", seconds(10.5, 50.2)).cpu(1, steady(1)).on(n1, exclusive(0, steady(0)));
        cluster.run("1", seconds(50.6, 51.4)).cpu(1, steady(1)).on(n1, exclusive(0, steady(0)));
        List<SpecificRecord> records = new ArrayList<>(cluster.samples(n1));
        Cluster scheduled = Pipeline.cluster(400);
        scheduled.run("1", seconds(10.5, 51.9)).cpu(1, steady(0)).on(n1, exclusive(0, steady(0)));
        records.addAll(scheduled.events(Duration.ofSeconds(5)));
        JobReport report = Pipeline.of(records).report("1");

        assertThat(report.getCpuSeconds()).isCloseTo(39.7 + 0.8, within(1e-6));
        assertThat(report.getGpuEnergyJoules()).isCloseTo(70 * 40.9, MILLIJOULES);
    }

    @Test
    void onAnExclusiveGpuTheNextStartEndsTheLastHoldUntilThatRunResumes() {
        cluster.run("preempted", seconds(10.1, 210.1))
                .suspended(seconds(50, 150))
                .on(n1, exclusive(0, steady(1)));
        cluster.run("urgent", seconds(50.5, 140.5)).on(n1, exclusive(0, steady(0.5)));
        Pipeline pipeline = Pipeline.of(cluster);

        JobReport preempted = pipeline.report("preempted");
        assertThat(pipeline.report("urgent").getGpuEnergyJoules()).isCloseTo(385 * 90, MILLIJOULES);
        assertThat(preempted.getGpus().get(0).getSeconds()).isCloseTo(40.4 + 60.1, within(1e-9));
        assertThat(preempted)
                .extracting(JobReport::getRunSeconds, JobReport::getSuspendedSeconds)
                .containsExactly(100.0, 100.0);
        assertThat(preempted.getCpuEfficiency()).isCloseTo(0.5, within(1e-6));
    }

    @Test
    void withoutACounterEnergyIsIntegratedPowerAndSaysSo() {
        cluster.run("1", seconds(10, 110)).on(n1.withoutCounters(), exclusive(0, steady(0.5)));
        GpuUsage gpu = Pipeline.of(cluster).report("1").getGpus().get(0);

        assertThat(gpu.getEnergyMethod()).isEqualTo(EnergyMethod.POWER);
        assertThat(gpu.getEnergyJoules()).isCloseTo(385 * 100, within(0.1));
    }

    @Test
    void theIntervalOfACounterResetUsesPower() {
        cluster.run("1", seconds(10, 110)).on(n1.counterReset(0, T0 + 55_000), exclusive(0, steady(1)));
        JobReport report = Pipeline.of(cluster).report("1");

        assertThat(report.getGpuEnergyJoules()).isCloseTo(700 * 100, within(0.1));
        assertThat(report.getGpus().get(0).getEnergyMethod()).isEqualTo(EnergyMethod.COUNTER_AND_POWER);
        assertThat(caveats(report)).containsExactly("COUNTER_RESET");
    }

    @Test
    void aRebootLeavesItsGapUnknownThoughTheGpuWasHeld() {
        cluster.run("1", seconds(10, 310)).on(n1.rebooting(seconds(105, 205)), exclusive(0, steady(1)));
        JobReport report = Pipeline.of(cluster).report("1");

        assertThat(report.getGpuEnergyJoules()).isCloseTo(700 * 190, within(20.0));
        assertThat(List.of(report.getCoverage(), report.getGpuEnergyCoverage()))
                .allSatisfy(part -> assertThat(part).isCloseTo(190 / 300.0, within(1e-3)));
        assertThat(report.getGpuHours()).isCloseTo(300 / 3600.0, within(1e-12));
    }

    @Test
    void aGapLosesNoEnergyIfTheHolderStaysAndIsNotAttributableIfItChanges() {
        n1.silent(seconds(105, 205));
        cluster.run("stays", seconds(10, 310)).on(n1, exclusive(0, steady(1)));
        cluster.run("ends", seconds(10, 150)).on(n1, exclusive(1, steady(1)));
        Pipeline pipeline = Pipeline.of(cluster);

        assertThat(pipeline.report("stays").getGpuEnergyJoules()).isCloseTo(700 * 300, MILLIJOULES);
        assertThat(pipeline.report("stays").getCoverage()).isLessThan(0.7);
        assertThat(pipeline.report("ends").getGpuEnergyJoules()).isCloseTo(700 * 90, within(20.0));
        assertThat(pipeline.joules(LedgerAccount.NOT_ATTRIBUTABLE)).isCloseTo(700 * 50 + 70 * 61.2, within(20.0));
    }

    @Test
    void aGpuThatFallsOffTheBusIsUnknownUntilItsCounterIsBack() {
        n1.lost(0, seconds(105, 155)).lost(1, seconds(105, 999));
        cluster.run("back", seconds(10, 210)).on(n1, exclusive(0, steady(1)));
        cluster.run("gone", seconds(10, 210)).on(n1, exclusive(1, steady(1)));
        Pipeline pipeline = Pipeline.of(cluster);

        assertThat(pipeline.report("back").getGpuEnergyJoules()).isCloseTo(700 * 200, MILLIJOULES);
        assertThat(pipeline.report("back").getGpuEnergyCoverage()).isEqualTo(1);
        assertThat(pipeline.report("gone").getGpuEnergyCoverage()).isCloseTo(0.45, within(1e-3));
        assertThat(pipeline.report("gone").getGpuUtilization())
                .as("not averaged with zeros")
                .isEqualTo(100);
        assertThat(caveats(pipeline.report("gone"))).containsExactly("GPU_LOST");
    }

    @Test
    void aCounterThatDisagreesWithPowerIsUsedAndFlagged() {
        cluster.run("1", seconds(10, 110)).on(n1, exclusive(0, steady(1)));
        JobReport report = Pipeline.of(withReadings(reading ->
                        reading.getGpus().forEach(gpu -> gpu.setEnergyMillijoules(gpu.getEnergyMillijoules() / 2))))
                .report("1");

        assertThat(report.getGpuEnergyJoules()).isCloseTo(350 * 100, MILLIJOULES);
        assertThat(caveats(report)).containsExactly("COUNTER_DISAGREES");
    }

    @Test
    void utilizationWithNoProcessIsNotUseOutsideAJob() {
        n1.usedOutsideJobs(0, seconds(100, 200));
        Pipeline pipeline = Pipeline.of(withReadings(
                reading -> reading.getGpus().forEach(gpu -> gpu.setUtilization(new Gauge(100f, 100f, 100f)))));

        assertThat(pipeline.joules(LedgerAccount.OUTSIDE_JOBS)).isCloseTo(385 * 100, within(70 * 10 + 1.0));
    }

    @Test
    void theLedgerCutsARunAtTheQuarterOfAnHour() {
        Cluster longer = Pipeline.cluster(1000);
        longer.run("1", seconds(803, 943)).on(longer.host("n1", 1), exclusive(0, steady(1)));

        assertThat(Pipeline.of(longer)
                        .lines()
                        .filter(line -> line.getAccount() == LedgerAccount.RUN)
                        .map(line -> Math.round(line.getEnergyMillijoules() / 1000.0)))
                .containsExactly(700L * 97, 700L * 43);
    }

    @Test
    void averagesAreWeightedByTimeAndNotByTheNumberOfSamples() {
        cluster.run("1", seconds(10, 110)).on(n1, exclusive(0, new Load(10_000, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0)));
        IntStream.range(0, 8).forEach(i -> cluster.run("short" + i, seconds(11 + i, 11.5 + i))
                .on(n1));
        GpuUsage gpu = Pipeline.of(cluster).report("1").getGpus().get(0);

        assertThat(gpu.getUtilization().getAvg()).isCloseTo(10, within(1e-4));
        assertThat(gpu.getMemoryUtilization().getAvg()).isCloseTo(4.5, within(1e-4));
        assertThat(gpu.getSmActive().getAvg()).isCloseTo(7, within(1e-6));
    }

    @ParameterizedTest
    @CsvSource({"150, 200, COLLECTOR", "250, 250, SCHEDULER"})
    void cpuTimeIsTheLargerOfTheTwoTotals(double schedulers, double expected, Source source) {
        cluster.run("1", seconds(10.5, 110.5)).cpu(4, steady(0.5)).on(n1);
        JobReport report = Pipeline.of(altered(JobEvent.class, event -> Stream.ofNullable(event.getOutcome())
                        .forEach(outcome -> outcome.getTotals().setCpuSeconds(schedulers))))
                .report("1");

        assertThat(report)
                .extracting(JobReport::getCpuSeconds, JobReport::getCpuSource, JobReport::getCpuEfficiency)
                .containsExactly(expected, source, expected / 400);
    }

    @Test
    void aJobOnSeveralHostsHasFiguresForEachAndItsPeaksAtDifferentTimesAreNotAdded() {
        Host n2 = cluster.host("n2", 2);
        cluster.run("1", seconds(10.5, 310.5))
                .cpu(2, steady(1))
                .memory(GIB, 16 * GIB)
                .on(n1)
                .on(n2);
        JobReport report = Pipeline.of(altered(NodeSample.class, sample -> {
                    Reading reading = sample.getReadings().get(0);
                    boolean first = sample.getHost().equals("n1");
                    if ((first ? seconds(50, 70) : seconds(250, 270)).contains(reading.getAtMs())) {
                        reading.getJobs().get(0).setMemoryPeakBytes(7 * GIB);
                    }
                    reading.getJobs().forEach(job -> job.setCpuMicroseconds(first ? job.getCpuMicroseconds() : 0));
                }))
                .report("1");

        assertThat(report.getHostUsage())
                .extracting(HostUsage::getCpuSeconds, HostUsage::getMemoryPeakBytes)
                .containsExactly(tuple(600.0, 7 * GIB), tuple(0.0, 7 * GIB));
        assertThat(report)
                .extracting(
                        JobReport::getMemoryPeakBytes, JobReport::getMemoryAverageBytes, JobReport::getMemoryEfficiency)
                .containsExactly(8 * GIB, 2 * GIB, 0.25);
    }

    @Test
    void aResizedRunIsChargedForEachHostWhileItHasIt() {
        cluster.run("1", seconds(10.1, 210.1))
                .cpu(4, steady(1))
                .on(n1, exclusive(0, steady(1)))
                .on(cluster.host("n2", 1), seconds(10.1, 60.1), exclusive(0, steady(1)));
        JobReport report = Pipeline.of(cluster).report("1");

        assertThat(report.getGpuEnergyJoules()).isCloseTo(700 * 250, MILLIJOULES);
        assertThat(report)
                .extracting(JobReport::getCores, JobReport::getCoreSeconds, JobReport::getCpuEfficiency)
                .containsExactly(8, 1000.0, 1.0);
    }
}
