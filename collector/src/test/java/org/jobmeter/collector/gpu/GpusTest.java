package org.jobmeter.collector.gpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jobmeter.schemas.ComputeMode;
import org.jobmeter.schemas.Gauge;
import org.jobmeter.schemas.Gpu;
import org.jobmeter.schemas.GpuHealth;
import org.jobmeter.schemas.GpuReading;
import org.jobmeter.schemas.GpuUse;
import org.jobmeter.schemas.MigInstance;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GpusTest {
    @TempDir
    Path directory;

    /** Also run against the stand-in as it compiles with NVIDIA's header. */
    static void assertEveryFieldIsRead(StandIn driver) throws IOException {
        driver.show(
                "gpu GPU-a 3 300 90 5000 ok",
                "gpu GPU-b 0 200 0 0 ok",
                "mig 1 5 3",
                "process 0 1001 700 60 -1",
                "process 0 1002 300 10 -1",
                "process 1 2001 900 0 5");
        try (Gpus gpus = driver.open()) {
            long beforeMs = System.currentTimeMillis();
            List<GpuReading> readings = StandIn.read(gpus);

            assertThat(gpus.driverVersion()).isEqualTo("590.48.01");
            assertThat(gpus.inventory())
                    .extracting(
                            Gpu::getUuid,
                            Gpu::getIndex,
                            Gpu::getMinor,
                            Gpu::getModel,
                            Gpu::getMemoryTotalBytes,
                            Gpu::getMigSlices)
                    .containsExactly(
                            tuple("GPU-a", 0, 3, "NVIDIA H100 80GB HBM3", 80L << 30, null),
                            tuple("GPU-b", 1, 0, "NVIDIA H100 80GB HBM3", 80L << 30, 7));
            assertThat(gpus.inventory().get(1).getMigInstances())
                    .containsExactly(new MigInstance("MIG-1-5", 5, 0, "3g.30gb", 3, 30L << 30));
            assertThat(gpus.inventory())
                    .extracting(Gpu::getComputeMode, Gpu::getComputeCapability, Gpu::getPciAddress)
                    .containsExactly(
                            tuple(ComputeMode.EXCLUSIVE_PROCESS, "9.0", "00000000:1A:00.0"),
                            tuple(ComputeMode.SHARED, "9.0", "00000000:1B:00.0"));
            assertThat(gpus.lackCounters()).isFalse();
            GpuReading first = readings.get(0);
            assertThat(first.getEnergyMillijoules())
                    .isBetween(StandIn.counter(300, beforeMs), StandIn.counter(300, System.currentTimeMillis()));
            assertThat(first.getPowerWatts()).isEqualTo(new Gauge(300f, 300f, 300f));
            assertThat(first.getUtilization()).isEqualTo(new Gauge(90f, 90f, 90f));
            assertThat(first.getMemoryUtilization()).isEqualTo(new Gauge(45f, 45f, 45f));
            assertThat(first.getMemoryUsedBytes()).isEqualTo(5000);
            assertThat(first.getUses()).containsExactly(new GpuUse("1", null, 1000L, 70f));
            assertThat(readings.get(1).getUtilization()).isNull();
            assertThat(readings.get(1).getUses()).containsExactly(new GpuUse("2", 5, 900L, null));
        }
    }

    @Test
    void readsEveryField() throws Exception {
        assertEveryFieldIsRead(StandIn.compile(directory));
    }

    @ParameterizedTest
    @ValueSource(strings = {"-DCURRENT", "-DOLD_DRIVER", "-DPADDED_PROCESSES"})
    void readsManyProcessesInEachSizeOfEntry(String flag) throws Exception {
        Stream<String> processes =
                IntStream.rangeClosed(1, 40).mapToObj(n -> "process 0 " + n * 1000 + " " + n + " 0 -1");
        StandIn driver = StandIn.compile(directory, flag)
                .show(Stream.concat(Stream.of("gpu GPU-a 0 100 0 0 ok"), processes)
                        .toArray(String[]::new));
        try (Gpus gpus = driver.open()) {
            assertThat(StandIn.read(gpus).get(0).getUses())
                    .hasSize(40)
                    .allSatisfy(use -> assertThat(use.getMemoryBytes()).hasToString(use.getNodeJobId()))
                    .allSatisfy(use -> assertThat(use.getGpuInstanceId()).isNull());
        }
    }

    @Test
    void theActivityOfMpsClientsIsUnknownWhereTheDriverBooksItToTheirServer() throws Exception {
        StandIn driver = StandIn.compile(directory)
                .show("gpu GPU-a 0 500 90 0 ok", "process 0 9000 30 90 -1", "process 0 1000 700 0 -2");
        try (Gpus gpus = driver.open()) {
            assertThat(StandIn.read(gpus).get(0).getUses()).contains(new GpuUse("1", null, 700L, null));
        }
    }

    @Test
    void aBlankMarkerIsNotAUtilization() throws Exception {
        try (Gpus gpus = StandIn.compile(directory)
                .show("gpu GPU-a 0 500 2147483632 0 ok")
                .open()) {
            assertThat(StandIn.read(gpus).get(0).getUtilization()).isNull();
        }
    }

    @Test
    void weighsGaugesByTheTimeThatEachPollStandsFor() throws Exception {
        StandIn driver = StandIn.compile(directory).show("gpu GPU-a 0 100 20 0 ok");
        try (Gpus gpus = driver.open()) {
            gpus.poll(3000, pid -> Optional.empty());
            driver.show("gpu GPU-a 0 500 100 0 ok");

            assertThat(StandIn.read(gpus).get(0).getUtilization()).isEqualTo(new Gauge(40f, 100f, 20f));
        }
    }

    @Test
    void leavesUnknownWhatAGpuDoesNotTell() throws Exception {
        StandIn driver = StandIn.compile(directory).show("gpu GPU-a 0 100 5 0 ok", "gpu GPU-b 1 80 5 0 counterless");
        try (Gpus gpus = driver.open()) {
            driver.show("gpu GPU-a 0 100 5 0 lost", "gpu GPU-b 1 80 5 0 counterless");

            List<GpuReading> readings = StandIn.read(gpus);

            assertThat(gpus.inventory()).hasSize(2);
            assertThat(readings.get(0))
                    .isEqualTo(GpuReading.newBuilder()
                            .setGpu(0)
                            .setHealth(GpuHealth.newBuilder().setLost(true).build())
                            .build());
            assertThat(readings.get(1).getEnergyMillijoules()).isNull();
            assertThat(gpus.lackCounters()).isTrue();
            assertThat(readings.get(1).getPowerWatts().getAvg()).isEqualTo(80);
        }
    }
}
