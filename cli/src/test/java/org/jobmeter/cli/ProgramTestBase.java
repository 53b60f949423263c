package org.jobmeter.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.jobmeter.schemas.HostUsage;
import org.jobmeter.schemas.JobReport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a program of its own, and fails it if a process outlives that. */
abstract class ProgramTestBase {
    @TempDir
    Path directory;

    Launcher jobmeter;

    @BeforeEach
    void prepareProgram() throws IOException {
        jobmeter = new Launcher(directory.toRealPath());
    }

    @AfterEach
    void stopProgram() {
        jobmeter.close();
    }

    static double windowSeconds(JobReport report) {
        HostUsage host = report.getHostUsage().get(0);
        return Duration.between(host.getWindowStart(), host.getWindowEnd()).toMillis() / 1000.0;
    }
}
