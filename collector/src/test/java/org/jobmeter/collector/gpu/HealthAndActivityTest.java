package org.jobmeter.collector.gpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jobmeter.schemas.Gauge;
import org.jobmeter.schemas.Gpu;
import org.jobmeter.schemas.GpuHealth;
import org.jobmeter.schemas.GpuProfile;
import org.jobmeter.schemas.GpuReading;
import org.jobmeter.schemas.GpuUse;
import org.jobmeter.schemas.MigInstance;
import org.jobmeter.schemas.MigReading;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HealthAndActivityTest {
    private static final String GPU = "gpu GPU-a 0 100 0 0 ok";

    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(strings = {"-DCURRENT", "-DOLD_DRIVER"})
    void healthIsReadAndEachXidIsToldOnceForItsOwnGpu(String flag) throws Exception {
        StandIn driver = StandIn.compile(directory, flag).show(GPU, "gpu GPU-b 1 100 0 0 ok", "xid 0 13");
        try (Gpus gpus = driver.open()) {
            driver.show(
                    GPU,
                    "gpu GPU-b 1 100 0 0 ok",
                    "xid 0 13",
                    "xid 1 79",
                    "xid 1 48",
                    "xid 1 79",
                    "health 1 88 64 7 2");
            gpus.poll(1000, pid -> Optional.empty());
            driver.show(
                    GPU, "gpu GPU-b 1 100 0 0 ok", "xid 0 13", "xid 1 79", "xid 1 48", "xid 1 79", "health 1 85 4 7 2");

            assertThat(StandIn.read(gpus))
                    .extracting(GpuReading::getHealth)
                    .containsExactly(
                            new GpuHealth(false, 40f, 700f, 1L, 0f, null, null, List.of()),
                            new GpuHealth(false, 85f, 700f, 68L, 50f, 7L, 2L, List.of(48, 79)));
            assertThat(StandIn.read(gpus).get(1).getHealth().getXids()).isEmpty();
        }
    }

    @Test
    void aBurstBetweenTwoPollsCounts() throws Exception {
        try (Gpus gpus = StandIn.compile(directory).show(GPU, "burst 0 100").open()) {
            Thread.sleep(2);
            assertThat(StandIn.read(gpus).get(0).getUtilization()).isEqualTo(new Gauge(25f, 100f, 0f));
        }
    }

    @Test
    void gpmGivesActivityAndTrafficWithNoDcgm() throws Exception {
        StandIn driver = StandIn.compile(directory)
                .show(
                        GPU,
                        "gpm 0 -1 80",
                        "gpu GPU-b 1 100 0 0 ok",
                        "mig 1 5 3",
                        "mig 1 6 2",
                        "gpm 1 5 30",
                        "gpm 1 6 0");
        try (Gpus gpus = driver.open()) {
            assertThat(StandIn.read(gpus).get(0).getProfile())
                    .as("from one sample")
                    .isNull();
            Thread.sleep(200);

            List<GpuReading> readings = StandIn.read(gpus);

            float mib = 1 << 20;
            assertThat(readings.get(0).getSmActive()).isEqualTo(new Gauge(80f, 80f, 80f));
            assertThat(readings.get(0).getProfile())
                    .as("the stand-in has no DRAM figure, and gives each rate its id")
                    .isEqualTo(new GpuProfile(40f, 20f, null, 20 * mib, 21 * mib, 61 * mib, 60 * mib));
            assertThat(readings.get(1).getMigInstances())
                    .containsExactly(
                            new MigReading(5, new Gauge(30f, 30f, 30f), 0L),
                            new MigReading(6, new Gauge(0f, 0f, 0f), 0L));
        }
        assertThat(driver.isAttached())
                .as("with every sample and event set freed")
                .isFalse();
    }

    @Test
    void aChangedMigLayoutIsInTheNextReading() throws Exception {
        StandIn driver = StandIn.compile(directory).show(GPU, "mig 0 1 4", "mig 0 2 3");
        try (Gpus gpus = driver.open()) {
            driver.show(GPU, "mig 0 9 1", "process 0 3000 77 0 9");

            GpuReading reading = StandIn.read(gpus).get(0);

            assertThat(gpus.inventory().get(0).getMigInstances())
                    .extracting(MigInstance::getProfile)
                    .containsExactly("1g.10gb");
            assertThat(reading.getUses()).containsExactly(new GpuUse("3", 9, 77L, null));
            assertThat(reading.getMigInstances()).containsExactly(new MigReading(9, null, 77L));
            driver.show(GPU);
            StandIn.read(gpus);
            assertThat(gpus.inventory().get(0).getMigSlices()).isNull();
        }
    }

    @Test
    void aGpuWhoseHandleIsRefusedCostsOnlyItselfAndGraphicsProcessesCount() throws Exception {
        StandIn driver = StandIn.compile(directory).show("gpu GPU-x 0 9 0 0 refused", GPU, "process 1 4000 5 10 -3");
        try (Gpus gpus = driver.open()) {
            assertThat(StandIn.read(gpus))
                    .flatExtracting(GpuReading::getUses)
                    .containsExactly(new GpuUse("4", null, 5L, 10f));
            assertThat(gpus.inventory()).extracting(Gpu::getUuid, Gpu::getIndex).containsExactly(tuple("GPU-a", 1));
        }
    }
}
