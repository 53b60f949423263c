package org.jobmeter.collector.spool;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.jobmeter.collector.NodeClock;
import org.jobmeter.schemas.NodeSample;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BrokerClockTest {
    private static final long BOOT_MS = 1_800_000_000_000L;
    private static final long FIVE_MINUTES = 300_000;

    @TempDir
    Path directory;

    private BrokerClock clock(String bootId, long bootedAtMs) {
        return new BrokerClock(new NodeClock(bootId, bootedAtMs, () -> 0), directory);
    }

    /** The corrected time of a reading taken a minute after the boot, by a clock that put the boot at this time. */
    private static long corrected(BrokerClock clock, String bootId, long bootedAtMs) {
        NodeSample sample = SpoolTest.sample(1, false);
        sample.setBootId(bootId);
        sample.setBootedAtMs(bootedAtMs);
        sample.getReadings().get(0).setAtMs(bootedAtMs + 60_000);
        clock.correct(sample);
        return sample.getReadings().get(0).getAtMs();
    }

    @Test
    void leavesAGoodClockAloneHoweverSlowTheAnswer() {
        BrokerClock clock = clock("a", BOOT_MS);
        clock.acknowledged(BOOT_MS + 1_200, 1_000, 9_000);

        assertThat(corrected(clock, "a", BOOT_MS)).isEqualTo(BOOT_MS + 60_000);
    }

    @ParameterizedTest
    @ValueSource(longs = {FIVE_MINUTES, -FIVE_MINUTES})
    void correctsAClockThatIsMinutesOffAlsoForSamplesFromBefore(long errorMs) {
        BrokerClock clock = clock("a", BOOT_MS + errorMs);
        clock.acknowledged(BOOT_MS + 3_600_000, 3_599_998, 3_600_000);

        assertThat(corrected(clock, "a", BOOT_MS + errorMs)).isEqualTo(BOOT_MS + 60_000);
    }

    @Test
    void aClockThatJumpedBetweenTwoCollectorsMovesNothing() {
        BrokerClock clock = clock("a", BOOT_MS);
        clock.acknowledged(BOOT_MS + 1_000, 1_000, 1_000);

        assertThat(corrected(clock, "a", BOOT_MS + FIVE_MINUTES)).isEqualTo(BOOT_MS + 60_000);
    }

    @Test
    void remembersTheErrorOfAnEarlierBoot() {
        clock("a", BOOT_MS + FIVE_MINUTES).acknowledged(BOOT_MS + 1_000, 1_000, 1_000);
        BrokerClock afterReboot = clock("b", BOOT_MS + 9_000_000);
        afterReboot.acknowledged(BOOT_MS + 9_001_000, 1_000, 1_000);

        assertThat(corrected(afterReboot, "a", BOOT_MS + FIVE_MINUTES)).isEqualTo(BOOT_MS + 60_000);
    }
}
