package org.jobmeter.streams;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.jobmeter.streams.Pipeline.seconds;

import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.avro.specific.SpecificRecord;
import org.jobmeter.schemas.GpuUsage;
import org.jobmeter.schemas.JobReport;
import org.jobmeter.schemas.Json;
import org.jobmeter.schemas.LedgerAccount;
import org.jobmeter.schemas.LedgerLine;
import org.jobmeter.simulator.Cluster;
import org.jobmeter.simulator.Delivery;
import org.jobmeter.simulator.Fault;
import org.jobmeter.simulator.Run;
import org.jobmeter.simulator.Span;
import org.jobmeter.simulator.Truth;
import org.jobmeter.simulator.Workload;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Properties that hold for every cluster. -Dseeds=N tries more of them. */
class RandomClustersTest {
    private static final Span SPAN = seconds(100.25, 1500.75);

    static LongStream seeds() {
        return LongStream.rangeClosed(1, Long.getLong("seeds", 8));
    }

    private static Cluster healthy(long seed) {
        return Workload.generate("c", SPAN, seed, 3, 4 + (int) (seed % 3), 0.05, true);
    }

    private static Cluster faulty(long seed) {
        Cluster cluster = healthy(seed);
        Random random = new Random(seed * 7919);
        for (Fault fault : Fault.values()) {
            boolean wholeHost = fault == Fault.SILENT_NODE || fault == Fault.NO_COUNTERS;
            for (int times = wholeHost ? random.nextInt(5) / 4 : random.nextInt(4); times > 0; times--) {
                fault.inject(cluster, random);
            }
        }
        return cluster;
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void everyRunOfAHealthyClusterGetsItsTrueFigures(long seed) {
        Cluster cluster = healthy(seed);
        Pipeline pipeline = Pipeline.of(cluster);

        assertThat(pipeline.reports()).hasSameSizeAs(cluster.runs());
        assertThat(pipeline.revisions).allMatch(report -> report.getRevision() == 1 && report.getComplete());
        assertThat(pipeline.live).isEmpty();
        for (Run run : cluster.runs()) {
            JobReport report = pipeline.reports().get(cluster.runId(run));
            assertTrueFigures(report, Truth.of(cluster, run));
            assertThat(report.getCaveats()).as(report.getRunId()).isEmpty();
        }
        assertThat(Stream.of(LedgerAccount.RUN, LedgerAccount.UNALLOCATED)
                        .mapToDouble(pipeline::joules)
                        .sum())
                .isCloseTo(
                        cluster.hosts().stream()
                                .mapToDouble(host -> Truth.joules(cluster, host, SPAN))
                                .sum(),
                        within(0.05));
    }

    private static void assertTrueFigures(JobReport report, Truth truth) {
        String run = report.getRunId();
        boolean split = report.getGpus().stream().anyMatch(GpuUsage::getEnergyEstimated);
        assertThat(report.getCoverage()).as(run).isEqualTo(1);
        assertThat(report.getCpuSeconds()).as(run).isCloseTo(truth.cpuSeconds(), within(0.001));
        assertThat(report.getMemoryPeakBytes()).as(run).isCloseTo(truth.memoryPeakBytes(), withinPercentage(0.001));
        assertThat(report.getGpuHours()).as(run).isCloseTo(truth.gpuHours(), within(1e-9));
        if (report.getGpuCount() > 0) {
            // The simulated driver's activity is up to a tenth off for each sharer.
            assertThat(report.getGpuEnergyJoules())
                    .as(run)
                    .isCloseTo(truth.energyJoules(), split ? within(0.2 * truth.energyJoules()) : within(0.05));
        }
        if (report.getGpuCount() > 0 && !split) {
            assertThat(report.getGpuUtilization()).as(run).isCloseTo(truth.utilization(), within(0.001));
        }
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void theLedgerBalancesToTheMillijouleWhateverGoesWrong(long seed) {
        Cluster cluster = faulty(seed);
        Pipeline pipeline = Pipeline.of(cluster);

        assertThat(pipeline.deadLetters).isEmpty();
        assertThat(pipeline.ledger.values()).isNotEmpty().allSatisfy(period -> {
            assertThat(millijoules(period.getLines().stream()))
                    .isEqualTo(requireNonNullElse(period.getEnergyMillijoules(), 0L));
            assertThat(period.getLines()).allMatch(line -> requireNonNullElse(line.getEnergyMillijoules(), 0L) >= 0);
            assertThat(period.getLines().stream()
                            .mapToDouble(LedgerLine::getGpuSeconds)
                            .sum())
                    .isLessThan(900.001);
        });
        for (JobReport report : pipeline.reports().values()) {
            assertThat(millijoules(
                            pipeline.lines().filter(line -> report.getRunId().equals(line.getRunId()))))
                    .as(report.getRunId())
                    .isEqualTo(Math.round(requireNonNullElse(report.getGpuEnergyJoules(), 0.0) * 1000));
        }
        assertThat(pipeline.lines().filter(line -> line.getRunId() != null).map(LedgerLine::getRunId))
                .as("nobody is charged without a report")
                .allMatch(runId -> pipeline.reports().containsKey(runId) || pipeline.live.containsKey(runId));
        assertThat(millijoules(pipeline.lines()) / 1000.0)
                .as("no energy is made up")
                .isLessThan(1.001
                        * cluster.hosts().stream()
                                .mapToDouble(host -> Truth.joules(cluster, host, SPAN))
                                .sum());
    }

    private static long millijoules(Stream<LedgerLine> lines) {
        return lines.mapToLong(line -> requireNonNullElse(line.getEnergyMillijoules(), 0L))
                .sum();
    }

    @ParameterizedTest
    @MethodSource("seeds")
    @ValueSource(longs = {19, 25}) // A census ends a run that its node still shows.
    void theFinalFiguresDoNotDependOnDuplicatesDelayOrInterleaving(long seed) {
        Delivery delivery = new Delivery(faulty(seed), Duration.ofSeconds(2 + seed % 9));
        Pipeline prompt = Pipeline.of(delivery.prompt());

        for (List<SpecificRecord> records : List.of(
                delivery.erratic(new Random(seed)),
                delivery.withBridgeBehind(Duration.ofHours(1)),
                delivery.withBridgeBehind(Duration.ofHours(-1)))) {
            try (Pipeline other = new Pipeline()) {
                for (int from = 0; from < records.size(); from += 200) { // Graces run out on the way.
                    other.send(records.subList(from, Math.min(records.size(), from + 200)))
                            .after(Duration.ofSeconds(40));
                }
                other.settle();

                assertThat(other.reports().keySet()).isEqualTo(prompt.reports().keySet());
                prompt.reports().forEach((runId, report) -> assertThat(
                                figures(other.reports().get(runId)))
                        .as(runId)
                        .containsExactlyElementsOf(figures(report)));
                assertThat(other.ledger).isEqualTo(prompt.ledger);
            }
        }
    }

    private static List<String> figures(JobReport report) {
        return Stream.of(Json.write(report).split(",", -1))
                .filter(field -> !field.matches("\"(revision|issued_at)\".*"))
                .toList();
    }
}
