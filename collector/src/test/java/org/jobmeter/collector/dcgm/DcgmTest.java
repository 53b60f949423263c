package org.jobmeter.collector.dcgm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jobmeter.collector.gpu.Activity;
import org.jobmeter.collector.gpu.Gpus;
import org.jobmeter.collector.gpu.Metric;
import org.jobmeter.collector.gpu.Pause;
import org.jobmeter.collector.gpu.StandIn;
import org.jobmeter.schemas.DriverState;
import org.jobmeter.schemas.Gauge;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DcgmTest {
    private static final String ENGINE = "engine 127.0.0.1:5555 4 1";

    @TempDir
    Path directory;

    private DcgmStandIn engine;
    private final AtomicLong nowMs = new AtomicLong(100_000);

    @BeforeEach
    void compile() throws Exception {
        engine = DcgmStandIn.compile(directory);
    }

    /** Shows the lines with a value's time at the end of each that has one, two seconds after the last poll. */
    private List<Activity> poll(Dcgm dcgm, String... lines) throws IOException {
        long atMs = nowMs.addAndGet(2_000);
        engine.show(Stream.of(lines)
                .map(line -> line.startsWith("value") ? line + " " + atMs : line)
                .toArray(String[]::new));
        return dcgm.poll();
    }

    private List<Activity> secondPoll(Dcgm dcgm, String... lines) throws IOException {
        assertThat(poll(dcgm, lines))
                .as("a first value stands for an unknown time")
                .isEmpty();
        return poll(dcgm, lines);
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 4})
    void readsEachFieldInItsUnitAndJoinsGpusAndInstancesByUuid(int major) throws IOException {
        assertThat(secondPoll(
                        engine.client(Dcgm.Use.PROFILE, nowMs::get),
                        "engine 127.0.0.1:5555 " + major + " 1",
                        "gpu 5 GPU-a",
                        "gpu 0 GPU-b",
                        "instance 5 0 9",
                        "value 1 5 1002 d 0 0.25",
                        "value 1 5 1003 d 0 0.5",
                        "value 1 5 1004 d 0 0.125",
                        "value 1 5 1005 d 0 1",
                        "value 1 5 1009 i 0 1000",
                        "value 1 5 1010 i 0 2000",
                        "value 1 5 1011 i 0 300000000000",
                        "value 1 5 1012 i 0 4000",
                        "value 4 5 1002 d 0 0.75"))
                .extracting(Activity::gpuUuid, Activity::gpuInstanceId, Activity::metric, Activity::value)
                .containsExactlyInAnyOrder(
                        tuple("GPU-a", null, Metric.SM_ACTIVE, 25.0),
                        tuple("GPU-a", null, Metric.SM_OCCUPANCY, 50.0),
                        tuple("GPU-a", null, Metric.TENSOR_ACTIVE, 12.5),
                        tuple("GPU-a", null, Metric.DRAM_ACTIVE, 100.0),
                        tuple("GPU-a", null, Metric.PCIE_SENT, 1000.0),
                        tuple("GPU-a", null, Metric.PCIE_RECEIVED, 2000.0),
                        tuple("GPU-a", null, Metric.NVLINK_SENT, 3e11),
                        tuple("GPU-a", null, Metric.NVLINK_RECEIVED, 4000.0),
                        tuple("GPU-b", 9, Metric.SM_ACTIVE, 75.0));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "1009 i 0 2147483632",
                "1009 i 0 2147483635",
                "1009 i 0 9223372036854775792",
                "1009 i 0 9223372036854775795",
                "1009 d 0 140737488355328",
                "1003 d 0 140737488355331",
                "1003 d 0 nan",
                "1003 d 0 7",
                "1003 d -54 0",
                "1003 d -15 0.5",
                "1003 d -6 0"
            })
    void aBlankMarkerOrABadStatusIsAMissingValue(String value) throws IOException {
        assertThat(secondPoll(
                        engine.client(Dcgm.Use.PASSIVE, nowMs::get),
                        ENGINE,
                        "watched",
                        "gpu 0 GPU-a",
                        "value 1 0 1002 d 0 0.5",
                        "value 1 0 " + value))
                .extracting(Activity::metric)
                .containsExactly(Metric.SM_ACTIVE);
    }

    @Test
    void byDefaultItTakesNoLockAndReadsWhatOthersWatch() throws IOException {
        Dcgm dcgm = engine.client(Dcgm.Use.PASSIVE, nowMs::get);

        assertThat(secondPoll(dcgm, ENGINE, "gpu 0 GPU-a", "value 1 0 1002 d 0 0.5"))
                .isEmpty();
        assertThat(secondPoll(dcgm, ENGINE, "watched", "gpu 0 GPU-a", "value 1 0 1002 d 0 0.5"))
                .hasSize(1);
        assertThat(engine.locksOutProfilers()).isFalse();
    }

    @Test
    void aValueThatIsRepeatedOrStandsForTooLongIsLeftOut() throws IOException {
        Dcgm dcgm = engine.client(Dcgm.Use.PASSIVE, nowMs::get);
        String[] lines = {ENGINE, "watched", "gpu 0 GPU-a", "value 1 0 1002 d 0 0.5"};
        assertThat(secondPoll(dcgm, lines)).hasSize(1);

        assertThat(dcgm.poll()).isEmpty();
        nowMs.addAndGet(600_000);
        assertThat(poll(dcgm, lines)).isEmpty();
    }

    @Test
    void itWatchesAgainAfterTheEngineRestartsAndGivesUpTheLockWhenItLetsGo() throws IOException {
        Dcgm dcgm = engine.client(Dcgm.Use.PROFILE, nowMs::get);
        assertThat(poll(dcgm)).isEmpty();
        nowMs.addAndGet(30_000);
        assertThat(secondPoll(dcgm, ENGINE, "gpu 0 GPU-a", "value 1 0 1002 d 0 0.5"))
                .hasSize(1);

        String[] restarted = {"engine 127.0.0.1:5555 4 2", "gpu 3 GPU-a", "value 1 3 1002 d 0 0.25"};
        assertThat(poll(dcgm, restarted)).isEmpty();
        nowMs.addAndGet(30_000);

        assertThat(secondPoll(dcgm, restarted)).extracting(Activity::value).containsExactly(25.0);
        assertThat(engine.locksOutProfilers()).isTrue();
        dcgm.disconnect();
        assertThat(engine.locksOutProfilers()).isFalse();
    }

    @Test
    void aFieldThatCannotBeWatchedCostsOnlyItselfAndAProfilerInTheWayIsNamed() throws IOException {
        Dcgm dcgm = engine.client(Dcgm.Use.PROFILE, nowMs::get);
        assertThat(secondPoll(dcgm, ENGINE, "refuse 1012 -6", "gpu 0 GPU-a", "value 1 0 1002 d 0 0.5"))
                .hasSize(1);
        dcgm.disconnect();

        engine.show(ENGINE, "refuse 0 -34", "gpu 0 GPU-a");
        assertThatThrownBy(dcgm::probe).hasMessage("DCGM cannot profile the GPUs (status -34)");
    }

    @Test
    void anEngineThatHangsCostsNoEnergyReading() throws Exception {
        StandIn driver = StandIn.compile(directory).show("gpu GPU-a 0 100 5 0 ok");
        engine.show(ENGINE, "watched", "gpu 0 GPU-a", "value 1 0 1002 d 0 0.5 0");
        try (Gpus gpus = new Gpus(
                driver.library(), List.of(engine.client(Dcgm.Use.PASSIVE, System::currentTimeMillis)), Pause.NEVER)) {
            await().until(() ->
                    new Gauge(50f, 50f, 50f).equals(StandIn.read(gpus).get(0).getSmActive()));
            engine.show("hang");

            for (int reading = 0; reading < 3; reading++) {
                assertThat(StandIn.read(gpus)).singleElement().satisfies(gpu -> {
                    assertThat(gpu.getEnergyMillijoules()).isPositive();
                    assertThat(gpu.getSmActive()).isNull();
                });
            }
            assertThat(gpus.state()).isEqualTo(DriverState.READY);
            engine.show();
        }
    }

    @Test
    void aMeanThatReachesBackToTheJobBeforeIsNotGivenToTheNext() throws Exception {
        StandIn driver = StandIn.compile(directory).show("gpu GPU-a 0 100 5 0 ok", "process 0 1000 1 5 -1");
        long startMs = System.currentTimeMillis();
        try (Gpus gpus =
                new Gpus(driver.library(), List.of(engine.client(Dcgm.Use.PASSIVE, () -> startMs)), Pause.NEVER)) {
            List<Gauge> seen = new ArrayList<>();
            for (long atMs : List.of(startMs - 20_000, startMs + 10_000, startMs + 40_000)) {
                engine.show(ENGINE, "watched", "gpu 0 GPU-a", "value 1 0 1002 d 0 0.5 " + atMs);
                seen.add(StandIn.read(gpus).get(0).getSmActive());
            }
            assertThat(seen).containsExactly(null, null, new Gauge(50f, 50f, 50f));
        }
    }
}
