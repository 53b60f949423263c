package org.jobmeter.collector.gpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jobmeter.collector.Collector;
import org.jobmeter.collector.Node;
import org.jobmeter.collector.NodeClock;
import org.jobmeter.collector.job.Jobs;
import org.jobmeter.collector.job.NodePaths;
import org.jobmeter.schemas.DriverState;
import org.jobmeter.schemas.NodeSample;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A driver that hangs, vanishes, is upgraded or is wanted by an administrator. */
class DriverLifeTest {
    private static final String GPU = "gpu GPU-a 0 100 5 0 ok";

    @TempDir
    Path directory;

    private StandIn driver;

    @BeforeEach
    void compile() throws Exception {
        driver = StandIn.compile(directory).show(GPU);
    }

    private static long driverThreads() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().contains("NVIDIA"))
                .count();
    }

    @Test
    void whileACallHangsJobsAreStillReadAndNoThreadIsAdded() throws Exception {
        Path job = Files.createDirectories(directory.resolve("system.slice/slurmstepd.scope/job_7"));
        Files.writeString(job.resolve("cgroup.procs"), "1\n");
        List<NodeSample> samples = new ArrayList<>();
        try (Collector collector = new Collector(
                new Node("c", "n1", null, Duration.ofSeconds(10), Duration.ZERO),
                NodeClock.ofThisMachine(),
                driver.open(),
                Jobs.ofSchedulers(new NodePaths(directory, directory, directory)),
                samples::add)) {
            long threads = driverThreads();
            driver.show(GPU, "hang");
            for (int reading = 1; reading <= 20; reading++) {
                Files.writeString(job.resolve("cpu.stat"), "usage_usec " + reading + "\n");
                collector.read();
            }

            assertThat(driverThreads()).isLessThanOrEqualTo(threads);
            assertThat(samples).allSatisfy(sample -> {
                assertThat(sample.getDriverState()).isEqualTo(DriverState.HUNG);
                assertThat(sample.getGpus()).hasSize(1);
                assertThat(sample.getReadings().get(0).getGpus()).isEmpty();
                assertThat(sample.getReadings().get(0).getJobs().get(0).getCpuMicroseconds())
                        .isEqualTo(sample.getSequence());
            });

            driver.show(GPU);
            await().until(() -> collector.presence().getDriverState() == DriverState.READY);
            long beforeMs = System.currentTimeMillis();
            collector.read();
            assertThat(samples.get(20).getReadings().get(0).getGpus().get(0).getEnergyMillijoules())
                    .as("not the late answer")
                    .isGreaterThanOrEqualTo(StandIn.counter(100, beforeMs));
        }
    }

    @Test
    void anUpgradedDriverIsReadThroughItsOwnLibrary() throws Exception {
        try (Gpus gpus = driver.open()) {
            driver.unload();
            assertThat(StandIn.read(gpus)).isEmpty();
            assertThat(gpus.state()).isEqualTo(DriverState.ABSENT);
            assertThat(gpus.inventory()).hasSize(1);

            driver.show(GPU, "module 600.1", "epoch " + System.currentTimeMillis());
            assertThat(gpus.follow(1)).as("with the old library").isFalse();
            StandIn.compile(directory, "-DVERSION=\"600.1\"");

            assertThat(gpus.follow(2)).isTrue();
            assertThat(gpus.driverVersion()).isEqualTo("600.1");
            assertThat(StandIn.read(gpus).get(0).getEnergyMillijoules()).isBetween(0L, 100 * 600_000L);
        }
    }

    @Test
    void goesOnWithoutALibraryOrADriverAndFindsOneThatComesLater() throws Exception {
        try (Gpus none = new Gpus("libno-such-library.so.1")) {
            assertThat(none.state()).isEqualTo(DriverState.ABSENT);
            assertThat(StandIn.read(none)).isEmpty();
        }
        driver.unload();
        try (Gpus gpus = driver.open()) {
            assertThat(gpus.state()).isEqualTo(DriverState.ABSENT);
            driver.show(GPU);
            gpus.follow(60_000);
            assertThat(StandIn.read(gpus)).hasSize(1);
        }
    }

    @Test
    void aPauseShutsNvmlDownAndOutlastsTheCollectorButNotTheBoot() throws Exception {
        try (Gpus gpus = new Gpus(driver.library(), List.of(), new PauseFiles(directory, "boot1"))) {
            assertThat(driver.isAttached()).isTrue();
            Files.createFile(directory.resolve("paused-boot1"));
            assertThat(gpus.isPauseChanging()).isTrue();

            gpus.follow(0);

            assertThat(driver.isAttached()).isFalse();
            assertThat(new PauseFiles(directory, "boot1").request(Duration.ZERO))
                    .isTrue();
            assertThat(StandIn.read(gpus)).isEmpty();
        }
        try (Gpus restarted = new Gpus(driver.library(), List.of(), new PauseFiles(directory, "boot1"))) {
            assertThat(restarted.state()).isEqualTo(DriverState.PAUSED);
            assertThat(driver.isAttached()).isFalse();
        }
        try (Gpus rebooted = new Gpus(driver.library(), List.of(), new PauseFiles(directory, "boot2"))) {
            assertThat(StandIn.read(rebooted)).hasSize(1);
        }
    }
}
