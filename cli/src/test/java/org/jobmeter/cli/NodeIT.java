package org.jobmeter.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import org.jobmeter.collector.dcgm.DcgmStandIn;
import org.jobmeter.collector.gpu.StandIn;
import org.jobmeter.schemas.Json;
import org.jobmeter.store.GpuState;
import org.junit.jupiter.api.Test;

/** What an administrator does on a node. */
class NodeIT extends ProgramTestBase {
    private static final String GPU = "gpu GPU-a 1 300 50 0 ok";

    private void awaitGpu(Predicate<GpuState> test) {
        await().atMost(Launcher.PATIENCE).until(() -> jobmeter.start("gpus", "--format", "json")
                .succeeds()
                .out()
                .lines()
                .map(line -> Json.read(line, GpuState.class))
                .anyMatch(test));
    }

    @Test
    void aPauseLetsGoOfTheDriverForAnUpgradeAndTheNodeIsNotSilentMeanwhile() throws Exception {
        StandIn driver = jobmeter.with("JOBMETER_COLLECT_INTERVAL", "1s")
                .with("JOBMETER_RACK", "r7")
                .withGpus(GPU);
        jobmeter.start("standalone").prints("ready");
        driver.show(GPU, "health 0 91 64 3 1", "xid 0 79");
        awaitGpu(gpu -> gpu.xids().equals(List.of(79)));
        assertThat(jobmeter.start("gpus").succeeds().out()).containsPattern("50.0 % +300 W +91 C +3/1 +79 +errors");

        jobmeter.start("collect", "pause").succeeds();

        assertThat(driver.isAttached()).isFalse();
        awaitGpu(gpu -> gpu.condition().equals("paused") && gpu.rack().equals("r7"));
        assertThat(jobmeter.start("doctor").succeeds().out())
                .containsPattern("warning +driver +left alone")
                .containsPattern("ok +hosts")
                .containsPattern("ok +bridge");
        assertThat(driver.isAttached()).isFalse();

        StandIn.compile(driver.directory(), "-DVERSION=\"600.1\"").show(GPU, "module 600.1");
        jobmeter.start("collect", "resume").succeeds();

        awaitGpu(gpu -> gpu.condition().equals("ok") && gpu.driver_version().equals("600.1"));
    }

    @Test
    void doctorChecksEachPartAndShowsNoSecret() throws Exception {
        jobmeter.withGpus(GPU);
        Path lsf = Files.createDirectories(directory.resolve("lsf"));
        Files.writeString(lsf.resolve("lsf.conf"), "LSF_DCGM_PORT=5555\nLSF_DCGM_PORT=\"6001\" # moved\n");
        Files.writeString(
                lsf.resolve("bhosts"), "#!/bin/sh\nprintf 'HOST_NAME STATUS\\nn1.example.org ok\\nn9 ok\\n'\n");
        assertThat(lsf.resolve("bhosts").toFile().setExecutable(true)).isTrue();
        DcgmStandIn.compile(directory.resolve("driver")).show("engine 127.0.0.1:6001 3 1", "gpu 0 GPU-a");
        jobmeter.with("JOBMETER_HOST", "n1")
                .with("JOBMETER_COLLECT_INTERVAL", "1s")
                .start("standalone")
                .prints("ready");
        awaitGpu(gpu -> true);
        Path settings = Files.write(
                directory.resolve("site.properties"),
                Files.readAllLines(jobmeter.home().resolve("kafka/client.properties")).stream()
                        .map(line -> "kafka." + line)
                        .toList());

        Launcher.Started doctor = jobmeter.with("LSF_ENVDIR", lsf)
                .with("PATH", lsf + ":" + System.getenv("PATH"))
                .start("doctor", "--scheduler", "lsf", "--config", settings.toString());

        assertThat(doctor.exitCode()).isEqualTo(1);
        assertThat(doctor.out().replaceAll(" +", " "))
                .contains(
                        "ok driver version 590.48.01, NVML 13.590.48.01, GPUs: 1",
                        "warning dcgm connected through libdcgm.so.3, but no client",
                        "warning gpu ids index 0 is /dev/nvidia1",
                        "ok kafka",
                        "ok clock",
                        "ok scheduler its commands answer, hosts: 2",
                        "ok database PostgreSQL 17",
                        "problem hosts no collector reports for n9\n")
                .doesNotContain(Files.readString(jobmeter.home().resolve("kafka/password")));
    }
}
