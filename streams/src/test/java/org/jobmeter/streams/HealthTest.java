package org.jobmeter.streams;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.jobmeter.simulator.Load.steady;
import static org.jobmeter.simulator.Run.Seat.exclusive;
import static org.jobmeter.streams.Pipeline.seconds;

import java.util.List;
import java.util.function.BiConsumer;
import org.apache.avro.specific.SpecificRecord;
import org.jobmeter.schemas.DriverState;
import org.jobmeter.schemas.GpuHealth;
import org.jobmeter.schemas.GpuProfile;
import org.jobmeter.schemas.GpuReading;
import org.jobmeter.schemas.GpuUsage;
import org.jobmeter.schemas.HealthSummary;
import org.jobmeter.schemas.JobReport;
import org.jobmeter.schemas.NodeSample;
import org.jobmeter.simulator.Cluster;
import org.jobmeter.simulator.Host;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What befalls a GPU and its driver. A simulated GPU at full load draws 700 W. */
class HealthTest {
    private final Cluster cluster = Pipeline.cluster(400);
    private final Host n1 = cluster.host("n1", 1);

    /** Passes the cluster's records on, each sample after a change that knows its second. */
    private Pipeline with(BiConsumer<Double, NodeSample> change) {
        List<SpecificRecord> records = Pipeline.prompt(cluster);
        for (SpecificRecord record : records) {
            if (record instanceof NodeSample sample) {
                change.accept((sample.getReadings().get(0).getAtMs() - Pipeline.T0) / 1000.0, sample);
            }
        }
        return Pipeline.of(records);
    }

    private static GpuReading gpu(NodeSample sample) {
        return sample.getReadings().get(0).getGpus().get(0);
    }

    @Test
    void errorsHeatAndTrafficGoToTheRunThatHeldTheGpuThen() {
        cluster.run("1", seconds(10, 110)).on(n1, exclusive(0, steady(1)));
        cluster.run("2", seconds(120, 220)).on(n1, exclusive(0, steady(1)));

        Pipeline pipeline = with((second, sample) -> {
            boolean hot = second > 121 && second <= 220;
            gpu(sample)
                    .setHealth(new GpuHealth(
                            false,
                            hot ? 90f : 50f,
                            700f,
                            hot ? 0x44L : 0x4L,
                            hot ? 50f : 0f,
                            5L,
                            second > 150 ? 9L : 7L,
                            second == 220 ? List.of(79) : List.of()));
            gpu(sample).setProfile(new GpuProfile(30f, hot ? 20f : 0f, null, 1e6f, 2e6f, 5f, null));
        });

        assertThat(pipeline.report("1").getGpus().get(0).getHealth())
                .isEqualTo(new HealthSummary(false, 50.0, 0x4L, 0.0, 0L, 0L, List.of()));
        GpuUsage second = pipeline.report("2").getGpus().get(0);
        assertThat(second.getHealth())
                .extracting(
                        HealthSummary::getTemperatureMaxCelsius,
                        HealthSummary::getThrottleReasons,
                        HealthSummary::getEccUncorrected,
                        HealthSummary::getXids)
                .containsExactly(90.0, 0x44L, 2L, List.of(79));
        assertThat(second.getHealth().getSlowedSeconds()).isCloseTo(50, within(1e-9));
        assertThat(second)
                .extracting(
                        GpuUsage::getSmOccupancy,
                        GpuUsage::getTensorActive,
                        GpuUsage::getDramActive,
                        GpuUsage::getPcieBytes,
                        GpuUsage::getNvlinkBytes)
                .containsExactly(30.0, 20.0, null, 300_000_000L, null);
    }

    @ParameterizedTest
    @CsvSource({"HUNG, 0, 300", "ABSENT, -99000000000, 240", "PAUSED, 5000000, 240"})
    void aDriverThatIsAwayCostsOnlyTheGpuReadingsOfThatTime(DriverState state, long counterShift, double knownSeconds) {
        cluster.run("1", seconds(10, 310)).on(n1, exclusive(0, steady(1)));

        JobReport report = with((second, sample) -> {
                    if (second > 105 && second < 165) {
                        sample.setDriverState(state);
                        sample.getReadings().get(0).setGpus(List.of());
                    } else if (second > 165) {
                        gpu(sample).setEnergyMillijoules(gpu(sample).getEnergyMillijoules() + counterShift);
                    }
                })
                .report("1");

        assertThat(report.getGpuEnergyJoules()).isCloseTo(700 * knownSeconds, within(10.0));
        assertThat(report.getGpuEnergyCoverage()).isCloseTo(knownSeconds / 300, within(1e-4));
        assertThat(report.getGpuHours()).isCloseTo(300 / 3600.0, within(1e-9));
        assertThat(report.getCpuSeconds()).isCloseTo(600, within(0.01));
        assertThat(report.getCoverage()).isEqualTo(1);
    }

    @Test
    void theCounterOfAnotherDriverIsNotSubtractedFromThoughItIsHigher() {
        cluster.run("1", seconds(10, 310)).on(n1.silent(seconds(105, 165)), exclusive(0, steady(1)));

        JobReport report = with((second, sample) -> {
                    if (second > 165) {
                        sample.setDriverVersion("600.1");
                        gpu(sample).setEnergyMillijoules(gpu(sample).getEnergyMillijoules() + 5_000_000);
                    }
                })
                .report("1");

        assertThat(report.getGpuEnergyJoules()).isCloseTo(700 * 230, within(10.0));
    }
}
