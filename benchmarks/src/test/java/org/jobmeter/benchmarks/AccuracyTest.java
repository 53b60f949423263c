package org.jobmeter.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.jobmeter.schemas.Prerequisites;
import org.junit.jupiter.api.Test;

class AccuracyTest {
    @Test
    void energyErrsByAtMostOnePercentFor20SecondsAndThreeTenthsFor60() throws Exception {
        // The range that benchmarks/edge-delay shows.
        List<Accuracy.Delay> delays =
                List.of(new Accuracy.Delay(-2, 27), new Accuracy.Delay(2, 19), new Accuracy.Delay(13, 5));

        List<Accuracy.Result> results = Accuracy.measure(Prerequisites.sharedData("nodes/traces"), delays, 400, 2);

        assertThat(results)
                .filteredOn(result -> result.trace().equals("all five"))
                .hasSize(2)
                .allSatisfy(result -> {
                    assertThat(result.jobmeter()).isLessThanOrEqualTo(result.jobSeconds() == 20 ? 1 : 0.3);
                    assertThat(3 * result.jobmeter()).isLessThan(result.meanPower10s());
                });
    }
}
