package org.jobmeter.streams;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.jobmeter.simulator.Load.steady;
import static org.jobmeter.simulator.Run.Seat.mig;
import static org.jobmeter.simulator.Run.Seat.shards;
import static org.jobmeter.simulator.Run.Seat.shared;
import static org.jobmeter.streams.Pipeline.seconds;

import java.util.Random;
import org.jobmeter.schemas.JobReport;
import org.jobmeter.schemas.LedgerAccount;
import org.jobmeter.simulator.Cluster;
import org.jobmeter.simulator.Host;
import org.jobmeter.simulator.Load;
import org.jobmeter.simulator.Run;
import org.jobmeter.simulator.Truth;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How one board's energy and hours are divided. A simulated GPU draws 70 W, and 630 W more at full load. */
class SharedGpusTest {
    private final Cluster cluster = Pipeline.cluster(400);
    private final Host n1 = cluster.host("n1", 2);

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5})
    void twoJobsThatShareAGpuAt80And20PercentAreEachWithin5PercentOfTheTruth(long seed) {
        Cluster noisy = new Cluster("c", seconds(0, 400), seed);
        Host host = noisy.host("n1", 1);
        Random random = new Random(seed);
        noisy.run("80", seconds(10.2, 310.7)).on(host, shared(0, Load.noisy(random, 0.8, 1)));
        noisy.run("20", seconds(14.9, 320.1)).on(host, shared(0, Load.noisy(random, 0.2, 1)));
        Pipeline pipeline = Pipeline.of(noisy);

        for (Run run : noisy.runs()) {
            JobReport report = pipeline.reports().get(noisy.runId(run));
            assertThat(report.getGpuEnergyJoules())
                    .isCloseTo(Truth.of(noisy, run).energyJoules(), withinPercentage(5));
            assertThat(report.getGpuUtilization())
                    .isCloseTo(Double.parseDouble(report.getJobId()), withinPercentage(5));
            assertThat(report.getGpus().get(0).getEnergyEstimated()).isTrue();
            assertThat(report.getGpus().get(0).getEvidence().getIdleWatts()).isEqualTo(70);
        }
    }

    @Test
    void sharersWithNoMeasuredActivitySplitEquallyAndShardsBillTheirShare() {
        n1.withoutActivity();
        cluster.run("1", seconds(10, 370)).on(n1, shards(0, 0.25, steady(0.8)));
        cluster.run("2", seconds(10, 370)).on(n1, shards(0, 0.5, steady(0.2)));
        Pipeline pipeline = Pipeline.of(cluster);

        assertThat(pipeline.report("1").getGpuEnergyJoules()).isCloseTo(350 * 360, within(0.05));
        assertThat(pipeline.report("1").getGpuUtilization()).isNull();
        assertThat(pipeline.report("1").getGpuHours()).isCloseTo(0.025, within(1e-12));
        assertThat(pipeline.report("2").getGpuHours()).isCloseTo(0.05, within(1e-12));
    }

    @Test
    void migInstancesSplitOneBoardsEnergyBySlices() {
        n1.withMig(0).withoutActivity();
        cluster.run("3g", seconds(10, 80)).on(n1, mig(0, 1, steady(1)));
        cluster.run("1g", seconds(10, 80)).on(n1, mig(0, 3, steady(1)));
        Pipeline pipeline = Pipeline.of(cluster);

        assertThat(pipeline.report("3g").getGpuEnergyJoules()).isCloseTo(300 * 70, within(0.05));
        assertThat(pipeline.report("1g").getGpuEnergyJoules()).isCloseTo(100 * 70, within(0.05));
        assertThat(pipeline.report("3g").getGpuHours()).isCloseTo(30 / 3600.0, within(1e-12));
        assertThat(pipeline.report("3g").getGpuUtilization()).isNull();
        assertThat(pipeline.joules(LedgerAccount.UNALLOCATED)).isCloseTo(70 * 730 + 30 * 70, within(0.05));
    }
}
