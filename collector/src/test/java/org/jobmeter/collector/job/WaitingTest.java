package org.jobmeter.collector.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WaitingTest {
    @TempDir
    Path proc;

    private void thread(int id, double runningSeconds, double waitingSeconds) throws IOException {
        Files.writeString(
                Files.createDirectories(proc.resolve(Integer.toString(id))).resolve("schedstat"),
                (long) (runningSeconds * 1e9) + " " + (long) (waitingSeconds * 1e9) + " 5\n");
    }

    @ParameterizedTest
    @CsvSource({
        "sixteen threads on one core, 16, 0.625, 9.375, 10",
        "nine threads on eight cores, 9, 8.888889, 1.111111, 1.25",
        "a thread that works a tenth of the time, 1, 1, 0.1, 0.1",
        "eight threads on eight cores, 8, 10, 0, 0"
    })
    void runQueueDelaysGiveWhatPressureWould(String job, int threads, double running, double waiting, double expected)
            throws IOException {
        RunQueue queue = new RunQueue(0, true);
        for (int id = 0; id < threads; id++) {
            thread(id, running, waiting);
        }

        queue.survey(proc, KernelFiles.numbered(proc));

        assertThat(queue.upTo(10_000, Math.round(threads * running * 1e6)) / 1e6)
                .as(job)
                .isCloseTo(expected, within(0.001));
    }

    @Test
    void withoutSchedulerStatisticsItIsUnknown() throws IOException {
        RunQueue queue = new RunQueue(0, true);
        thread(1, 0, 0);

        queue.survey(proc, Set.of(1, 2));

        assertThat(queue.upTo(10_000, 5_000_000)).isNull();
    }
}
