package org.jobmeter.streams;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.within;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import org.apache.avro.specific.SpecificRecord;
import org.jobmeter.schemas.Garbling;
import org.jobmeter.schemas.JobReport;
import org.jobmeter.schemas.Json;
import org.jobmeter.simulator.Cluster;
import org.jobmeter.simulator.Load;
import org.jobmeter.simulator.Run;
import org.jobmeter.simulator.Workload;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Seeded: {@code -Drounds=N} tries more. */
class AbsurdRecordsTest {
    static LongStream seeds() {
        return LongStream.range(0, Long.getLong("rounds", 10));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    @org.junit.jupiter.api.Timeout(value = 120, threadMode = org.junit.jupiter.api.Timeout.ThreadMode.SEPARATE_THREAD)
    void noneStopsTheAccountingOrGivesAFigureThatCannotBe(long seed) {
        Random random = new Random(seed);
        try (Pipeline pipeline = new Pipeline()) {
            Map<String, String> changes = new HashMap<>();
            for (int number = 0; number < 30; number++) {
                List<SpecificRecord> records = Pipeline.prompt(Workload.generate(
                        "c" + number, Pipeline.seconds(0, 100), random.nextLong(), 1, 2, 0.05, false));
                String change = Garbling.garble(records, random);
                changes.put("c" + number, change);
                assertThatCode(() -> pipeline.send(records)).as(change).doesNotThrowAnyException();
            }
            Cluster sound = Pipeline.cluster(200);
            sound.run("sound", Pipeline.seconds(20, 120))
                    .on(sound.host("n1", 1), Run.Seat.exclusive(0, Load.steady(1)));
            pipeline.send(Pipeline.prompt(sound)).settle();

            assertThat(pipeline.report("sound").getGpuEnergyJoules()).isCloseTo(70_000, within(0.01));
            for (JobReport report : pipeline.revisions) {
                assertThat(Json.write(report))
                        .as(changes.get(report.getCluster()))
                        .doesNotContainPattern("NaN|Infinity|\":-\\d");
            }
        }
    }
}
