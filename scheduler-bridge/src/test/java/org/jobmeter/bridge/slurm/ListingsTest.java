package org.jobmeter.bridge.slurm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jobmeter.schemas.Failure;
import org.jobmeter.schemas.GpuGrant;
import org.jobmeter.schemas.JobState;
import org.jobmeter.schemas.Placement;
import org.jobmeter.schemas.Prerequisites;
import org.jobmeter.schemas.SchedulerTotals;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ListingsTest {
    private static List<Listed> read(String file) throws IOException {
        BiFunction<String, JsonNode, Stream<Listed>> reader =
                file.contains("sacct") || file.contains("slurmdb") ? Sacct::read : Squeue::read;
        List<Listed> listed = new ArrayList<>();
        Fields.jobs(file, Files.newBufferedReader(Prerequisites.sharedData("nodes/slurm/" + file)), job -> reader.apply(
                        "c", job)
                .forEach(listed::add));
        return listed;
    }

    @ParameterizedTest
    @ValueSource(strings = {"24.05", "24.11", "25.05", "25.11"})
    void readsRealListingsOfEachRelease(String release) throws IOException {
        Placement running = read("restd-" + release + "-slurm-job-gpus-multi-nodes.json")
                .get(0)
                .placement();
        Listed timedOut = read("restd-" + release + "-slurmdb-job-timeout.json").get(0);

        assertThat(running.getHosts()).hasSizeGreaterThan(1).allSatisfy(host -> {
            assertThat(host.getCores()).isPositive();
            assertThat(host.getGpus()).isNotEmpty().allMatch(gpu -> gpu.getId() != null);
        });
        assertThat(read("restd-" + release + "-slurm-job-gpus-multi-types.json").get(0).placement().getHosts().stream()
                        .flatMap(host -> host.getGpus().stream())
                        .map(GpuGrant::getModel))
                .contains("h100");
        assertThat(timedOut.outcome().getState()).isEqualTo(JobState.TIMEOUT);
        assertThat(timedOut.endedAt()).isAfter(timedOut.job().getStartedAt());
    }

    @ParameterizedTest
    @ValueSource(strings = {"21.8.8", "22.5.9", "23.2.6", "23.11.5"})
    void readsTheSacctOfOlderReleases(String release) throws IOException {
        Listed job = read("sacct-json-" + release + ".json").get(0);

        assertThat(job.placement().getGpuCount()).isPositive();
        assertThat(job.job().getRequest().getMemoryBytes()).isGreaterThan(1L << 30);
        assertThat(job.job().getSubmittedAt()).isBeforeOrEqualTo(job.job().getStartedAt());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            gpu:h100:3(IDX:0-1,6)                 | 0 h100, 1 h100, 6 h100
            gpu:2(IDX:2,4)                        | 2 null, 4 null
            gpu(IDX:3)                            | 3 null
            gpu:a100:1(IDX:0),gpu:v100:1(IDX:5)   | 0 a100, 5 v100
            gpu:(null):1(IDX:1),nic:1(IDX:0)      | 1 null
            gpu:a100_3g.40gb:1(IDX:4)             | 4 a100_3g.40gb
            shard:3(0/4,3/4)                      | 1 null 0.75
            gpu:0(IDX:N/A)                        | ''
            """)
    void readsWhichGpusAJobGot(String detail, String expected) {
        assertThat(Placements.grants(detail).stream()
                        .map(gpu ->
                                gpu.getId() + " " + gpu.getModel() + (gpu.getExclusive() ? "" : " " + gpu.getShare()))
                        .collect(Collectors.joining(", ")))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            cpu=8,gres/gpu=3,gres/gpu:a100=2,gres/gpu:v100=1,gres/gpumem=0 | 3
            cpu=8,gres/gpu:a100=2,gres/gpu:v100=1                          | 3
            cpu=8,gres/gpuutil=90                                          |
            """)
    void countsTypedAndUntypedGpusOnce(String tres, Integer gpus) {
        assertThat(Tres.parse(tres).gpus()).isEqualTo(gpus);
    }

    @Test
    void readsMemoryInItsUnit() {
        assertThat(Stream.of("mem=500M", "mem=1.50G", "mem=2T", "mem=64")
                        .map(text -> Tres.parse(text).memoryBytes()))
                .containsExactly(500L << 20, 1536L << 20, 2L << 40, 64L << 20);
    }

    @Test
    void expandsHostRangesAndRefusesBrokenOnes() {
        assertThat(Ranges.hosts("gpu[08-10,3],login,r[1-2]n[1-2]-ib"))
                .containsExactly(
                        "gpu08", "gpu09", "gpu10", "gpu3", "login", "r1n1-ib", "r1n2-ib", "r2n1-ib", "r2n2-ib");
        assertThat(List.of("n[1-", "n[3-1]", "n[1-999999999]", "a[1-9999]b[1-9999]", "n[x]"))
                .allSatisfy(list -> assertThatThrownBy(() -> Ranges.hosts(list)).isInstanceOf(Failure.class));
    }

    @Test
    void memoryIsTheLargestStepsTotalOverItsTasksWhateverTheStepsState() throws IOException {
        String step = """
                {"state": ["CANCELLED"], "time": {"end": 9, "user": {"seconds": 2, "microseconds": 500000}},
                 "tres": {"requested": {"max": [{"type": "mem", "count": 100}], "total": [{"type": "mem", "count": %d}]}}}""";
        JsonNode job = new ObjectMapper().readTree("""
                {"job_id": 1, "nodes": "n1", "state": {"current": ["TIMEOUT"]}, "time": {"start": 5, "end": 9},
                 "steps": [%s, %s]}""".formatted(step.formatted(800), step.formatted(300)));

        assertThat(Sacct.read("c", job).findFirst().orElseThrow().totals())
                .extracting(SchedulerTotals::getMemoryPeakBytes, SchedulerTotals::getCpuSeconds)
                .containsExactly(800L, 5.0);
    }
}
