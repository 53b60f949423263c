package org.jobmeter.bridge.slurm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.avro.specific.SpecificRecord;
import org.jobmeter.bridge.Bridge;
import org.jobmeter.bridge.Commands;
import org.jobmeter.schemas.BridgeProgress;
import org.jobmeter.schemas.Failure;
import org.jobmeter.schemas.JobEvent;
import org.jobmeter.schemas.Publisher;
import org.jobmeter.schemas.Unavailable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The bridge against synthetic listings, for what the real Slurm of the testbed cannot be made to do on cue. */
class SlurmTest {
    private static final long T0 = 1_800_000_000;

    private String queue = "";
    private String accounting = "";
    private String config = "AccountingStorageType = accounting_storage/slurmdbd\nMinJobAge = 300 sec\n";
    private final List<List<String>> sacctCalls = new ArrayList<>();
    private final List<SpecificRecord> published = new ArrayList<>();
    private long now = T0;

    @TempDir
    Path directory;

    private Bridge bridge;

    private final Clock clock = new Clock() {
        @Override
        public Instant instant() {
            return Instant.ofEpochSecond(now, 500_000_000);
        }

        @Override
        public ZoneId getZone() {
            return ZoneOffset.UTC;
        }

        @Override
        public Clock withZone(ZoneId zone) {
            return this;
        }
    };

    @BeforeEach
    void restart() {
        Publisher publisher = new Publisher() {
            @Override
            public void publish(List<? extends SpecificRecord> records) {
                published.addAll(records);
            }

            @Override
            public void close() {}
        };
        bridge =
                new Bridge("c", new Slurm("c", this::answer, clock), publisher, clock, directory.resolve("checkpoint"));
    }

    private byte[] answer(List<String> command) {
        if (command.get(0).equals("scontrol")) {
            return config.getBytes(UTF_8);
        }
        boolean sacct = command.get(0).equals("sacct");
        if (sacct) {
            sacctCalls.add(command);
        }
        String jobs = sacct ? accounting : queue;
        if (jobs == null) {
            throw new Unavailable(command.get(0) + " is down");
        }
        return ("{\"jobs\": [" + jobs + "], \"errors\": []}").getBytes(UTF_8);
    }

    private static String queued(String state, int submit, int start, int end, String more) {
        return """
                {"job_id": 7, "job_state": ["%s"], "submit_time": %d, "start_time": %d, "end_time": %d, "exit_code": 0,
                 "nodes": "%s", "tres_alloc_str": "cpu=2,gres/gpu=1" %s}""".formatted(state, T0 + submit, T0 + start, T0 + end, state.equals("PENDING") ? "" : "n1", more);
    }

    private static String accounted(String state, int submit, int start, int end, boolean stepEnded) {
        return """
                {"job_id": 7, "state": {"current": ["%s"]}, "nodes": "n1", "time": {"submission": %d, "start": %d, "end": %d},
                 "steps": [{"time": {"end": %d, "user": {"seconds": 5}}}]}""".formatted(state, T0 + submit, T0 + start, T0 + end, stepEnded ? T0 + end : 0);
    }

    /** Polls at this many seconds from T0, and describes the events. */
    private List<String> pollAt(int seconds) {
        now = T0 + seconds;
        published.clear();
        bridge.poll();
        assertThat(published).last().isInstanceOfSatisfying(BridgeProgress.class, progress -> assertThat(
                        progress.getThrough())
                .isEqualTo(Instant.ofEpochMilli(now * 1000 - 1)));
        return published.stream()
                .flatMap(record -> record instanceof JobEvent event ? Stream.of(event) : Stream.empty())
                .map(event -> event.getJob().getJobId() + " " + event.getKind() + " "
                        + (event.getAt().getEpochSecond() - T0)
                        + (event.getOutcome() == null
                                ? ""
                                : " " + event.getOutcome().getState() + " "
                                        + event.getOutcome().getTotals().getCpuSeconds()))
                .toList();
    }

    private void startJob() {
        queue = queued("RUNNING", 0, 1, 3600, "");
        assertThat(pollAt(2)).containsExactly("7 SUBMITTED 0", "7 STARTED 1");
    }

    @Test
    void anEndIsToldAtOnceAndTheOutcomeWhenSacctHasTheTotals() {
        startJob();
        assertThat(pollAt(4)).isEmpty();
        assertThat(sacctCalls).as("only at the start").hasSize(1);

        queue = queued("COMPLETED", 0, 1, 5, "");
        accounting = accounted("COMPLETED", 0, 1, 5, false);
        assertThat(pollAt(6)).containsExactly("7 ENDED 5");

        accounting = accounted("COMPLETED", 0, 1, 5, true);
        assertThat(pollAt(8)).containsExactly("7 FINISHED 5 COMPLETED 5.0");
        assertThat(pollAt(100)).isEmpty();
    }

    @Test
    void whileSlurmdbdIsDownTheOutcomeGoesWithoutTotalsAndIsCorrectedLater() {
        startJob();
        queue = queued("FAILED", 0, 1, 5, "");
        accounting = null;
        assertThat(pollAt(6)).containsExactly("7 ENDED 5");
        assertThat(pollAt(40)).containsExactly("7 FINISHED 5 FAILED null");

        accounting = accounted("FAILED", 0, 1, 5, true);
        assertThat(pollAt(120)).containsExactly("7 FINISHED 5 FAILED 5.0");
    }

    @Test
    void worksWithoutSlurmdbd() {
        config = "AccountingStorageType = (null)\n";
        startJob();
        queue = queued("PENDING", 9, 130, 0, ", \"restart_cnt\": 1");

        assertThat(pollAt(10)).containsExactly("7 REQUEUED 9", "7 ENDED 9", "7 FINISHED 9 REQUEUED null");
        assertThat(sacctCalls).isEmpty();
    }

    @Test
    void afterARestartWhatEndedMeanwhileComesBeforeAnyProgress() {
        startJob();
        restart();
        queue = "";
        accounting = accounted("TIMEOUT", 0, 1, 4000, true);

        assertThat(pollAt(9000)).containsExactly("7 ENDED 4000", "7 FINISHED 4000 TIMEOUT 5.0");
        assertThat(sacctCalls.get(1)).contains("--starttime=now-9063");
        assertThat(sacctCalls).last().satisfies(call -> assertThat(call).contains("--endtime=now-0"));
        assertThat(published)
                .filteredOn(BridgeProgress.class::isInstance)
                .singleElement()
                .extracting("census.runHashes")
                .isEqualTo(List.of());
    }

    @Test
    void aPendingArrayIsAJobForEachElement() {
        queue = queued(
                "PENDING",
                0,
                0,
                0,
                ", \"array_job_id\": 7, \"array_task_id\": null, \"array_task_string\": \"1-5:2%2\"");

        assertThat(pollAt(2)).containsExactly("7_1 SUBMITTED 0", "7_3 SUBMITTED 0", "7_5 SUBMITTED 0");
    }

    @Test
    void aControllerThatDoesNotAnswerGivesNoProgress() {
        startJob();
        queue = null;
        published.clear();

        assertThatThrownBy(bridge::poll).isInstanceOf(Unavailable.class);
        assertThat(published).isEmpty();
    }

    @Test
    void aCommandThatHangsOrIsMissingIsNamed() {
        Commands commands = Commands.onPath(Map.of(), Duration.ofMillis(100));

        assertThatThrownBy(() -> commands.output(List.of("sleep", "600")))
                .isInstanceOf(Unavailable.class)
                .hasMessageContaining("sleep gave no answer");
        assertThatThrownBy(() -> commands.output(List.of("no-squeue")))
                .isExactlyInstanceOf(Failure.class)
                .hasMessageContaining("cannot run no-squeue");
    }
}
