package org.jobmeter.node.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jobmeter.collector.gpu.StandIn;
import org.jobmeter.node.settings.Settings;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChecksTest {
    @TempDir
    Path root;

    private Settings settings() {
        return new Settings(Map.of("home", root.toString(), "collect.cgroups", root + "/cgroup"), Map.of(), null);
    }

    private void write(String file, String text) throws IOException {
        Files.createDirectories(root.resolve(file).getParent());
        Files.writeString(root.resolve(file), text);
    }

    private static List<String> problems(List<Check> checks) {
        return checks.stream()
                .filter(check -> check.verdict() == Check.Verdict.PROBLEM && check.mend() != null)
                .map(check -> check.check() + ": " + check.found())
                .toList();
    }

    @Test
    void aNodeWithoutGpusIsWellAndOneWhoseGpusNouveauHoldsIsNot() throws IOException {
        GpuChecks checks = new GpuChecks(settings(), root, "libnone.so");
        write("sys/module/nouveau/refcnt", "1");
        assertThat(problems(checks.all())).isEmpty();

        write("sys/bus/pci/devices/0000:1a:00.0/vendor", "0x10de\n");
        write("sys/bus/pci/devices/0000:1a:00.0/class", "0x030200\n");

        assertThat(problems(checks.all()))
                .containsExactly(
                        "nouveau: it is loaded, and keeps NVIDIA's driver from the GPUs",
                        "driver: libnone.so was not found");
    }

    @Test
    void aLibraryThatDoesNotFitItsModuleAndAHiddenGpuAreNamed() throws Exception {
        StandIn driver = StandIn.compile(root).show("module 1.0");
        GpuChecks checks = new GpuChecks(settings(), root, driver.library());
        assertThat(problems(checks.all())).singleElement().asString().contains("different versions");

        driver.show("gpu GPU-a 0 1 0 0 lost");
        assertThat(problems(checks.all())).singleElement().asString().endsWith("GPUs: 0, and 1 that it does not show");
    }

    @Test
    void aDirectoryAmongSlurmsJobsThatIsNoneIsNamed() throws IOException {
        write("cgroup/cgroup.controllers", "cpu memory\n");
        write("cgroup/system.slice/slurmstepd.scope/system/cgroup.procs", "");
        JobChecks checks = new JobChecks(settings(), Path.of("/"));
        assertThat(problems(checks.all())).isEmpty();

        write("cgroup/system.slice/slurmstepd.scope/run-7/cgroup.procs", "1\n");
        assertThat(problems(checks.all())).singleElement().asString().contains("not known as a job", "run-7");
    }

    @Test
    void aClockThatIsSecondsOffIsAWarning() {
        assertThat(KafkaChecks.offset(-3200))
                .extracting(Check::verdict, Check::found)
                .containsExactly(Check.Verdict.WARNING, "-3.2 s from the broker's");
    }
}
