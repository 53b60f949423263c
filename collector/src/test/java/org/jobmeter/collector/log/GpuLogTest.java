package org.jobmeter.collector.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jobmeter.schemas.Failure;
import org.jobmeter.schemas.Gauge;
import org.jobmeter.schemas.GpuReading;
import org.jobmeter.schemas.Prerequisites;
import org.jobmeter.schemas.Reading;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class GpuLogTest {
    /** Synthetic. GPU 0 uses 150 + 250 + 300 J in three seconds, and GPU 1 uses 150 J. */
    private static final String CLEAN = """
            timestamp, index, power.draw [W], utilization.gpu [%], memory.used [MiB]
            2026/03/02 09:00:00.000, 0, 100.00 W, 0 %, 10 MiB
            2026/03/02 09:00:00.002, 1, 50.00 W, 0 %, 1000 MiB
            2026/03/02 09:00:01.000, 0, 200.00 W, 100 %, 20 MiB
            2026/03/02 09:00:01.002, 1, 50.00 W, 0 %, 1000 MiB
            2026/03/02 09:00:02.000, 0, 300.00 W, 100 %, 30 MiB
            2026/03/02 09:00:02.002, 1, 50.00 W, 0 %, 1000 MiB
            2026/03/02 09:00:03.000, 0, 300.00 W, 100 %, 30 MiB
            2026/03/02 09:00:03.002, 1, 50.00 W, 0 %, 1000 MiB
            """;

    private static final String HEADER = CLEAN.lines().findFirst().orElseThrow() + "\n";

    @TempDir
    Path directory;

    private static List<Reading> read(Path file) {
        List<Reading> readings = new ArrayList<>();
        new GpuLog(file, "c", "n1", ZoneId.of("Europe/Oslo")).read(sample -> readings.addAll(sample.getReadings()));
        return readings;
    }

    private List<Reading> read(String text) throws IOException {
        return read(Files.writeString(directory.resolve("log.csv"), text));
    }

    private static double joules(List<Reading> readings, int gpu) {
        double joules = 0;
        for (int i = 1; i < readings.size(); i++) {
            Gauge watts = readings.get(i).getGpus().get(gpu).getPowerWatts();
            joules += watts == null
                    ? 0
                    : watts.getAvg()
                            * (readings.get(i).getAtMs() - readings.get(i - 1).getAtMs())
                            / 1000.0;
        }
        return joules;
    }

    @Test
    void integratesEachGpusPowerByTrapezoids() throws IOException {
        List<Reading> readings = read(CLEAN);

        assertThat(readings.get(0).getAtMs())
                .isEqualTo(Instant.parse("2026-03-02T08:00:00Z").toEpochMilli());
        assertThat(List.of(joules(readings, 0), joules(readings, 1))).containsExactly(700.0, 150.0);
        assertThat(readings.get(1).getGpus().get(0))
                .extracting(
                        GpuReading::getUtilization, GpuReading::getMemoryUsedBytes, GpuReading::getEnergyMillijoules)
                .containsExactly(new Gauge(50f, 100f, 0f), 20L << 20, null);
    }

    static Stream<String> variants() {
        String bare = CLEAN.replaceAll(" (W|%|MiB)", "");
        return Stream.of(
                bare,
                bare.strip(),
                bare + "2026/03/02 09:00:04.000, 0, 300.00, 100, 3",
                CLEAN + "2026/03/02 09:00:0",
                CLEAN + "2026/03/02 09:00:04.000, 0, 300.00 W, 100 %, 30 M",
                CLEAN.replaceAll("(?m)^([^,]*), ([^,]*), (.*)$", "$3, $1, $2"),
                CLEAN.replace("2026/03/02 09:00:02.000", HEADER + "\n2026/03/02 09:00:02.000"),
                "\uFEFF$ nvidia-smi --query-gpu=timestamp,index --format=csv -l 1\n" + CLEAN.replace("\n", "\r\n"),
                bare.replace(", ", ";").replace(".00;", ",00;").replace("\n", ";;\n"),
                bare.replace(", ", "\t").replace("2026/03/02 ", "2026-03-02T"));
    }

    @ParameterizedTest
    @MethodSource("variants")
    void aLogAsPeopleSaveItGivesTheCleanResult(String variant) throws IOException {
        assertThat(read(variant)).isEqualTo(read(CLEAN));
    }

    @Test
    void whatIsNotAvailableIsUnknown() throws IOException {
        List<Reading> readings = read(CLEAN.replace("50.00 W", "[N/A]"));

        assertThat(readings).allMatch(reading -> reading.getGpus().get(1).getPowerWatts() == null);
        assertThat(joules(readings, 0)).isEqualTo(700);
    }

    @Test
    void theHourThatTheClockRepeatsIsReadInOrder() throws IOException {
        String rows = Stream.of("01:50", "02:20", "02:50", "02:20", "02:50", "03:20")
                .map(time -> "2026/10/25 " + time + ":00.000, 0, 100 W, 0 %, 1 MiB\n")
                .collect(Collectors.joining());

        assertThat(joules(read(HEADER + rows), 0)).isEqualTo(100 * 5 * 1800);
    }

    @Test
    void aLogThatCannotBeUnderstoodIsRefusedWithTheCause() {
        Map<String, String> causes = Map.of(
                CLEAN.replace("index", "pstate"),
                "add index (or uuid) to --query-gpu",
                CLEAN.replace(HEADER, ""),
                "no header with a timestamp column",
                CLEAN.replace("2026/03/02", "03/02/2026"),
                "log.csv, line 2: '03/02/2026 09:00:00.000' is not a time",
                CLEAN.replace("1000 MiB", "1.000 MiB"),
                "line 3: '1.000 MiB'",
                CLEAN + CLEAN,
                "line 11: its time is before",
                HEADER,
                "no rows");

        causes.forEach((log, cause) ->
                assertThatThrownBy(() -> read(log)).isInstanceOf(Failure.class).hasMessageContaining(cause));
    }

    @ParameterizedTest
    @ValueSource(strings = {"h100x8-smi-train.csv", "titanx2-smi-train.csv"})
    void realLogsOfSeveralGpusWithNoIdsAreRefused(String name) {
        Path file = Prerequisites.sharedData("nodes/traces/" + name);

        assertThatThrownBy(() -> read(file)).hasMessageContaining("add index");
    }

    /** The expected values are trapezoid sums over the rows, made apart from this code. */
    @ParameterizedTest
    @CsvSource({
        "a100-square-wave.csv, 1308.8",
        "a100-step.csv, 1775.9",
        "k40m-step.csv, 1232.8",
        "rtx3090-square-wave.csv, 2872.0",
        "rtx4090-step.csv, 2843.8",
        "smi-llm-inference-cut-last-line.csv, 71318.2",
        "v100-update-rate.csv, 5257.1"
    })
    void realLogsOfOneGpuGiveTheirEnergy(String name, double expectedJoules) {
        assertThat(joules(read(Prerequisites.sharedData("nodes/traces/" + name)), 0))
                .isCloseTo(expectedJoules, withinPercentage(0.01));
    }
}
