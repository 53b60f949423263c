package org.jobmeter.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.sun.security.auth.module.UnixSystem;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.jobmeter.schemas.JobReport;
import org.jobmeter.schemas.Json;
import org.jobmeter.schemas.Prerequisites;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** jobmeter away from the checkout in which it was built. */
class PackagesIT extends ProgramTestBase {
    @TempDir
    static Path packages;

    @ParameterizedTest
    @ValueSource(strings = {"deb", "rpm", "tar.gz"})
    void bothPackagesInstallUnattendedTwiceAndDoTheirJob(String kind) throws Exception {
        Prerequisites.require(
                new UnixSystem().getUid() == 0
                        && Stream.of("dpkg-deb", "rpmbuild", "systemd-analyze").allMatch(Prerequisites::isOnPath),
                "root, dpkg, rpm and systemd-analyze");
        if (packages.toFile().list().length == 0) {
            Launcher.shell(directory, Prerequisites.CHECKOUT.resolve("deploy/package"), "--runtime", packages);
        }
        Launcher.shell(directory, "cp", "-r", packages, "packages");
        jobmeter.withGpus("gpu GPU-a 0 300 50 0 ok");

        String printed = Launcher.shell(
                directory,
                "unshare",
                "--mount",
                "bash",
                Path.of(getClass().getResource("install.sh").toURI()),
                directory,
                kind);

        JobReport report = Json.read(printed, JobReport.class);
        assertThat(report.getCluster()).isEqualTo("kept");
        assertThat(report.getGpuEnergyJoules()).isCloseTo(300 * windowSeconds(report), withinPercentage(10));
    }

    @Test
    void aFreshCloneBuildsItselfAndMeasuresACommand() throws Exception {
        Prerequisites.require(Files.exists(Prerequisites.CHECKOUT.resolve(".git")), "a checkout that Git keeps");
        Launcher.shell(directory, "git", "clone", "--quiet", "file://" + Prerequisites.CHECKOUT.toRealPath(), "clone");

        Launcher.shell(
                directory, "clone/jobmeter", "run", "--format", "json", "--output", "report", "--", "sleep", "1");

        assertThat(Json.read(Files.readString(directory.resolve("report")), JobReport.class)
                        .getRunSeconds())
                .isGreaterThanOrEqualTo(1);
    }
}
