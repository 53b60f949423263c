package org.jobmeter.streams.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.avro.SchemaNormalization;
import org.jobmeter.schemas.EventKind;
import org.jobmeter.schemas.JobEvent;
import org.jobmeter.schemas.JobReport;
import org.jobmeter.schemas.RunId;
import org.jobmeter.schemas.state.Run;
import org.jobmeter.streams.finding.Thresholds;

/**
 * Reports from a scheduler's files alone. With no samples there is nothing to join, so the events go straight through
 * the job stage's arithmetic. Files that describe the same run are merged.
 */
public final class ImportedRuns {
    private final Thresholds thresholds;
    private final Consumer<JobReport> reports;
    private final Map<String, Run> held = new LinkedHashMap<>();
    /** Hashes, since the ids of millions of runs would fill the heap. */
    private final Set<Long> issued = new HashSet<>();

    private final Instant now = Instant.now().truncatedTo(ChronoUnit.MILLIS);

    public ImportedRuns(Thresholds thresholds, Consumer<JobReport> reports) {
        this.thresholds = thresholds;
        this.reports = reports;
    }

    /** With {@code last}, a finish is the last word on its run, which is then reported and need not be kept. */
    public void add(JobEvent event, boolean last) {
        String runId = RunId.of(event.getJob());
        long hash = SchemaNormalization.fingerprint64(runId.getBytes(UTF_8));
        if (issued.contains(hash)) {
            return;
        }
        Run run = held.computeIfAbsent(runId, unused -> Runs.open(event));
        Runs.apply(run, event);
        if (last && event.getKind() == EventKind.FINISHED) {
            issued.add(hash);
            report(requireNonNull(held.remove(runId)));
        }
        if (event.getJob().getStartedAt() != null && !held.isEmpty()) {
            held.computeIfPresent(
                    RunId.whileWaiting(runId), (unused, waiting) -> waiting.getEndedMs() == null ? null : waiting);
        }
    }

    public void finish() {
        held.values().forEach(this::report);
    }

    private void report(Run run) {
        JobReport report = Reports.of(run, List.of(), 0, thresholds);
        report.setRevision(run.getEndedMs() == null ? 0 : 1);
        report.setIssuedAt(now);
        reports.accept(report);
    }
}
