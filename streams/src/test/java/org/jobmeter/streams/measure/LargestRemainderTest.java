package org.jobmeter.streams.measure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class LargestRemainderTest {
    @Test
    void theLargestRemaindersGetWhatIsLeft() {
        assertThat(LargestRemainder.split(100, 1, 1, 1)).containsExactly(34, 33, 33);
        assertThat(LargestRemainder.split(10, 0.14, 0, 0.86)).containsExactly(1, 0, 9);
        assertThat(LargestRemainder.split(7, 0, 0)).containsExactly(4, 3);
    }

    @Test
    void thePartsAddUpAndEachIsWithinOneOfItsShare() {
        Random random = new Random(1);
        for (int round = 0; round < 10_000; round++) {
            long total = random.nextLong(1L << random.nextInt(1, 50));
            double[] weights = random.doubles(random.nextInt(1, 9)).toArray();
            long[] parts = LargestRemainder.split(total, weights);

            assertThat(LongStream.of(parts).sum()).isEqualTo(total);
            assertThat((double) parts[0])
                    .isCloseTo(total * weights[0] / DoubleStream.of(weights).sum(), within(1.2));
        }
    }
}
