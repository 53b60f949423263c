package org.jobmeter.bridge.slurm;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jobmeter.bridge.Remarks;
import org.jobmeter.bridge.SavedFile;
import org.jobmeter.schemas.Failure;
import org.jobmeter.schemas.JobEvent;
import org.jspecify.annotations.Nullable;

/**
 * The saved output of sacct, squeue or scontrol, of whichever form its content shows.
 *
 * @param columns the columns of sacct's text, where it has no header
 */
public record SlurmFile(Path path, String cluster, List<String> columns, ZoneId zone, Remarks remarks)
        implements SavedFile {
    private static final Pattern JSON = Pattern.compile("(?m)^\\s*\\{\\s*\"");

    @Override
    public Kind kind() {
        String head = SavedFile.head(path);
        return ScontrolText.START.matcher(head).find() || head.contains("\"job_state\"")
                ? Kind.LISTING
                : Kind.ACCOUNTING;
    }

    @Override
    public void read(BufferedReader text, Consumer<JobEvent> events) throws IOException {
        String head = SavedFile.head(path);
        Matcher json = JSON.matcher(head);
        if (json.find()
                && head.substring(0, json.start()).lines().count() < 20
                && !head.substring(0, json.start()).contains("|")) {
            for (long above = head.substring(0, json.start()).lines().count(); above > 0; above--) {
                text.readLine();
            }
            readJson(text, events);
        } else if (ScontrolText.START.matcher(head).find()) {
            readScontrol(text.lines().collect(Collectors.joining("\n")), events);
        } else {
            new SacctText(this, events).read(text);
        }
    }

    private void readJson(Reader text, Consumer<JobEvent> events) {
        AtomicLong number = new AtomicLong();
        Fields.jobs(path.toString(), text, job -> {
            number.incrementAndGet();
            List<JobEvent> made = List.of();
            try {
                made = (job.has("job_state") ? Squeue.read(cluster, job) : Sacct.read(cluster, job))
                        .map(listed -> listed.imported(seenAt(listed, job)))
                        .toList();
            } catch (Failure e) {
                remarks.damaged(path + ", job " + number, Failure.describe(e));
            }
            made.forEach(events);
        });
    }

    private static @Nullable Instant seenAt(Listed listed, JsonNode job) {
        Instant start = listed.job().getStartedAt();
        return start == null ? null : start.plusSeconds(job.at("/time/elapsed").asLong());
    }

    private void readScontrol(String text, Consumer<JobEvent> events) {
        int[] starts = IntStream.concat(
                        ScontrolText.START.matcher(text).results().mapToInt(MatchResult::start),
                        IntStream.of(text.length()))
                .toArray();
        for (int i = 0; i + 1 < starts.length; i++) {
            List<JobEvent> made = List.of();
            try {
                made = ScontrolText.read(cluster, text.substring(starts[i], starts[i + 1]), zone)
                        .toList();
            } catch (Failure e) {
                damaged(text.substring(0, starts[i]).lines().count() + 1, Failure.describe(e));
            }
            made.forEach(events);
        }
    }

    void damaged(long line, String reason) {
        remarks.damaged(path + ", line " + line, reason);
    }
}
