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
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jobmeter.bridge.Remarks;
import org.jobmeter.bridge.SavedFile;
import org.jobmeter.bridge.Sections;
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
            new Sections(path, ScontrolText.START, remarks)
                    .read(text, job -> ScontrolText.read(cluster, job, zone).toList(), events);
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

    void damaged(long line, String reason) {
        remarks.damaged(path + ", line " + line, reason);
    }
}
