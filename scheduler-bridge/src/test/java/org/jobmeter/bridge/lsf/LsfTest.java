package org.jobmeter.bridge.lsf;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.jobmeter.bridge.lsf.SyntheticLsf.requeued;
import static org.jobmeter.bridge.lsf.SyntheticLsf.row;
import static org.jobmeter.bridge.lsf.SyntheticLsf.started;
import static org.jobmeter.bridge.lsf.SyntheticLsf.status;
import static org.jobmeter.bridge.lsf.SyntheticLsf.submitted;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jobmeter.schemas.EventKind;
import org.jobmeter.schemas.GpuGrant;
import org.jobmeter.schemas.JobEvent;
import org.jobmeter.schemas.Json;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The live bridge against a synthetic log and a scripted bjobs. The clock stands at T0 + 20. */
class LsfTest {
    private static final long T0 = 1_800_000_000;
    private static final String ONE_GPU = "rusage[ngpus_physical=1.00]";

    @TempDir
    Path directory;

    private List<Map<String, String>> rows = List.of();
    private Instant reached;

    private Lsf bridge(Path log) {
        return new Lsf(
                new LsfSite("c", null, null, false),
                log,
                command -> SyntheticLsf.bjobs(rows).getBytes(UTF_8),
                ZoneId.systemDefault(),
                Clock.fixed(Instant.ofEpochSecond(T0 + 20), ZoneOffset.UTC));
    }

    private Path append(String text) throws IOException {
        return Files.writeString(
                directory.resolve("lsb.events"), text, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    }

    private List<String> poll(Lsf bridge) {
        List<String> told = new ArrayList<>();
        reached = bridge.poll(
                        Instant.ofEpochSecond(T0),
                        events -> events.forEach(event -> {
                            assertThat(Json.write(event)).doesNotContain("secret");
                            Stream<GpuGrant> gpus = Stream.ofNullable(event.getPlacement())
                                    .flatMap(placement -> placement.getHosts().get(0).getGpus().stream());
                            told.add(Stream.of(
                                                    event.getJob().getJobId(),
                                                    event.getKind(),
                                                    event.getAt().getEpochSecond() - T0,
                                                    event.getOutcome() == null
                                                            ? event.getReason()
                                                            : event.getOutcome().getState())
                                            .filter(Objects::nonNull)
                                            .map(Object::toString)
                                            .collect(Collectors.joining(" "))
                                    + gpus.map(gpu -> " gpu" + gpu.getId()).collect(Collectors.joining()));
                        }))
                .orElseThrow();
        return told;
    }

    @Test
    void aStartWaitsForItsGpusIdsAndHoldsProgressBack() throws IOException {
        Lsf bridge = bridge(append("#80\n" + submitted(1, T0, "a")));
        rows = List.of(row(1, "PEND", T0, 0, 0, "PEND_REASON", "Not enough GPUs"));
        assertThat(poll(bridge)).containsExactly("1 SUBMITTED 0", "1 PENDING_REASON 20 Not enough GPUs");

        append(started(1, 0, T0 + 5, ONE_GPU));
        assertThat(poll(bridge)).isEmpty();
        assertThat(reached).isEqualTo(Instant.ofEpochSecond(T0 + 5));

        rows = List.of(row(1, "RUN", T0, T0 + 5, 0, "GPU_ALLOC", "node1:2,3,2,3"));
        assertThat(poll(bridge)).containsExactly("1 STARTED 5 gpu2 gpu3");
        assertThat(bridge.liveRuns()).containsExactly("c/1/" + T0 + "/" + (T0 + 5));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aRunThatBjobsShowsOnOtherSlotsIsResized(boolean withLog) throws IOException {
        Lsf bridge = bridge(withLog ? append(submitted(1, T0, "a") + started(1, 0, T0 + 5, ONE_GPU)) : null);
        List<JobEvent> told = new ArrayList<>();
        for (String hosts : List.of("node1", "node1", "node1:4*node2", "4*node2", "4*node2", "")) {
            String gpus = (hosts.contains("node1") ? "node1:2;" : "") + (hosts.contains("node2") ? "node2:0,1" : "");
            rows = List.of(row(1, "RUN", T0, T0 + 5, 0, "EXEC_HOST", hosts, "GPU_ALLOC", gpus));
            bridge.poll(Instant.ofEpochSecond(T0), told::addAll);
        }

        assertThat(told)
                .filteredOn(event -> event.getKind() == EventKind.RESIZED)
                .extracting(
                        event -> event.getPlacement().getCores(),
                        event -> event.getPlacement().getGpuCount(),
                        JobEvent::getReleasedHosts)
                .containsExactly(tuple(5, 3, List.of()), tuple(4, 2, List.of("node1")));
    }

    @Test
    void aLogThatGrowsByteByByteGivesEachEventOnce() throws IOException {
        Lsf bridge = bridge(append(""));
        List<String> told = new ArrayList<>();
        for (char next : (submitted(1, T0, "a")
                        + started(1, 0, T0 + 1, "")
                        + status(1, 0, T0 + 2, 16, 0)
                        + status(1, 0, T0 + 3, 4, 0)
                        + status(1, 0, T0 + 9, 32, 16)
                        + status(1, 0, T0 + 10, 192, 0))
                .toCharArray()) {
            append(String.valueOf(next));
            told.addAll(poll(bridge));
        }

        assertThat(told)
                .containsExactly(
                        "1 SUBMITTED 0",
                        "1 STARTED 1",
                        "1 SUSPENDED 2 stopped by its owner or an administrator",
                        "1 RESUMED 3",
                        "1 FINISHED 9 OUT_OF_MEMORY");
    }

    @Test
    void twoRotationsBetweenPollsLoseNothingAndTheRecordsThatTheyRepeatDoubleNothing() throws IOException {
        String running = submitted(1, T0, "a") + started(1, 0, T0 + 1, "");
        Path log = append(running);
        Lsf bridge = bridge(log);
        poll(bridge);

        append(submitted(2, T0 + 2, "b"));
        Files.setLastModifiedTime(
                Files.move(log, directory.resolve("lsb.events.2")), FileTime.from(Instant.ofEpochSecond(T0 + 2)));
        append(running + submitted(2, T0 + 2, "b") + started(2, 0, T0 + 3, ""));
        Files.setLastModifiedTime(
                Files.move(log, directory.resolve("lsb.events.1")), FileTime.from(Instant.ofEpochSecond(T0 + 3)));
        append(running + status(1, 0, T0 + 4, 64, 0));

        assertThat(poll(bridge)).containsExactly("2 SUBMITTED 2", "2 STARTED 3", "1 FINISHED 4 COMPLETED");
        assertThat(poll(bridge)).isEmpty();
    }

    @Test
    void aRestartTellsAgainOnlyOfLiveAndRecentJobs() throws IOException {
        Path log = append(submitted(1, T0 - 9000, "old")
                + started(1, 0, T0 - 8000, "")
                + status(1, 0, T0 - 7000, 64, 0)
                + submitted(2, T0 - 9000, "long")
                + started(2, 0, T0 - 8000, ""));

        assertThat(poll(bridge(log))).containsExactly("2 SUBMITTED -9000", "2 STARTED -8000");
    }

    @Test
    void arrayElementsAndRequeuedRunsAreRunsOfTheirOwn() throws IOException {
        Path log = append(submitted(1, T0, "sweep[1-4]%2")
                + started(1, 3, T0 + 1, "")
                + status(1, 3, T0 + 2, 64, 0)
                + submitted(2, T0, "b")
                + started(2, 0, T0 + 1, "")
                + status(2, 0, T0 + 3, 32, 0)
                + requeued(2, T0 + 3)
                + started(2, 0, T0 + 6, ""));

        assertThat(poll(bridge(log)))
                .containsExactly(
                        "1[3] SUBMITTED 0",
                        "1[3] STARTED 1",
                        "1[3] FINISHED 2 COMPLETED",
                        "2 SUBMITTED 0",
                        "2 STARTED 1",
                        "2 FINISHED 3 REQUEUED",
                        "2 REQUEUED 3",
                        "2 STARTED 6");
    }

    @Test
    void worksFromBjobsAlone() {
        Lsf bridge = bridge(null);
        String[] gpu = {
            "GPU_NUM",
            "1",
            "GPU_ALLOC",
            "node1:5",
            "COMMAND",
            "./secret",
            "JOB_NAME",
            "./secret",
            "EXIT_REASON",
            "TERM_RUNLIMIT: job killed"
        };
        rows = List.of(
                row(1, "RUN", T0, T0 + 1, T0 + 600, gpu),
                row(2, "DONE", T0, T0 + 2, T0 + 3),
                Map.of("ERROR", "Job <3> is not found"));
        assertThat(poll(bridge))
                .containsExactly(
                        "1 SUBMITTED 0", "1 STARTED 1 gpu5", "2 SUBMITTED 0", "2 STARTED 2", "2 FINISHED 3 COMPLETED");
        assertThat(poll(bridge)).isEmpty();

        rows = List.of(row(1, "EXIT", T0, T0 + 1, T0 + 9, gpu));
        assertThat(poll(bridge)).containsExactly("1 FINISHED 9 TIMEOUT gpu5");
        assertThat(bridge.liveRuns()).isEmpty();
    }
}
