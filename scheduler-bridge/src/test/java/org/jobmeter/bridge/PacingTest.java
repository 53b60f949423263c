package org.jobmeter.bridge;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.LongStream;
import org.jobmeter.schemas.EventKind;
import org.jobmeter.schemas.Job;
import org.jobmeter.schemas.JobEvent;
import org.jobmeter.schemas.Scheduler;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PacingTest {
    private static final Instant T0 = Instant.parse("2026-03-02T08:00:00Z");
    private static final Instant REACHED = T0.minusMillis(1);

    private final Pacing pacing = new Pacing();

    private void hear(EventKind kind, Instant at) {
        Job job = Job.newBuilder()
                .setCluster("c")
                .setScheduler(Scheduler.SLURM)
                .setJobId("1")
                .build();
        pacing.hear(List.of(
                JobEvent.newBuilder().setKind(kind).setAt(at).setJob(job).build()));
    }

    @ParameterizedTest
    @CsvSource({"2000, 150, 1960", "2000, 900, 2210", "30000, 500, 29610", "200, 150, 200"})
    void aPollBeginsJustAfterAWholeSecond(long intervalMs, long nowMs, long pauseMs) {
        assertThat(pacing.pause(Duration.ofMillis(intervalMs), T0.plusMillis(nowMs), REACHED))
                .hasMillis(pauseMs);
    }

    @ParameterizedTest
    @CsvSource({"FINISHED, 0, 960", "ENDED, 0, 960", "STARTED, 0, 1960", "FINISHED, -1, 1960", "FINISHED, 3600, 1960"})
    void onlyAnEndThatTheProgressHasYetToPassHalvesThePause(EventKind kind, long second, long pauseMs) {
        hear(kind, T0.plusSeconds(second));

        assertThat(pacing.pause(Duration.ofSeconds(2), T0.plusMillis(150), REACHED))
                .hasMillis(pauseMs);
    }

    @Test
    void aQuietClustersProgressIsSentEveryTenSecondsAndAnEventsAtOnce() {
        assertThat(secondsWithProgress(0, 32)).containsExactly(0L, 2L, 4L, 6L, 8L, 18L, 28L);

        hear(EventKind.STARTED, T0);

        assertThat(secondsWithProgress(32, 52)).containsExactly(32L, 34L, 36L, 38L, 40L, 50L);
    }

    private List<Long> secondsWithProgress(long from, long until) {
        return LongStream.iterate(from, second -> second < until, second -> second + 2)
                .filter(second -> pacing.isProgressDue(second * 1000))
                .boxed()
                .toList();
    }
}
