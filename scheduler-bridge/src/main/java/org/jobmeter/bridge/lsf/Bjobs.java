package org.jobmeter.bridge.lsf;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jobmeter.bridge.Sizes;
import org.jobmeter.schemas.Failure;
import org.jobmeter.schemas.JobState;
import org.jobmeter.schemas.Unavailable;
import org.jspecify.annotations.Nullable;

/** Reads {@code bjobs -o ... -json}, with whichever fields it has. */
final class Bjobs {
    static final List<String> COMMAND = List.of(
            "bjobs",
            "-a",
            "-u",
            "all",
            "-json",
            "-o",
            "jobid jobindex stat user user_group queue proj_name application job_name command submit_time start_time finish_time"
                    + " exec_host alloc_slot min_req_proc runtimelimit combined_resreq effective_resreq gpu_num gpu_mode j_exclusive gpu_alloc"
                    + " pend_reason exit_code exit_reason cpu_used max_mem avg_mem");

    private static final Pattern NUMBER = Pattern.compile("\\d{1,12}(?:\\.\\d+)?");
    private static final Pattern CLOCK = Pattern.compile("(\\d{1,9}):(\\d\\d):(\\d\\d(?:\\.\\d+)?)");

    /** A run, and whether its times are to the second. */
    record Row(LsfJob job, boolean exact) {}

    private Bjobs() {}

    static List<Row> read(String place, String text, LsfTimes times) {
        JsonNode records;
        try {
            records = new ObjectMapper()
                    .readTree(text.substring(Math.max(0, text.indexOf('{'))))
                    .path("RECORDS");
        } catch (IOException e) {
            throw new Unavailable(place + " is not the JSON of bjobs", e);
        }
        if (!records.isArray()) { // Taken for an empty list, it would end every run.
            throw new Unavailable(place + " has no list of jobs");
        }
        List<Row> rows = new ArrayList<>();
        for (int i = 0; i < records.size(); i++) {
            JsonNode record = records.get(i);
            try {
                if (!record.has("ERROR")) {
                    rows.add(new Row(
                            job(record, times),
                            LsfTimes.hasSeconds(record.path("SUBMIT_TIME").asText())));
                }
            } catch (Failure e) {
                times.remarks().damaged(place + ", record " + (i + 1), Failure.describe(e));
            }
        }
        return rows;
    }

    private static @Nullable String text(JsonNode record, String field) {
        String text = record.path(field).asText().strip();
        return text.isEmpty() || text.equals("-") ? null : text;
    }

    private static Optional<Double> number(JsonNode record, String field) {
        return NUMBER.matcher(record.path(field).asText())
                .results()
                .findFirst()
                .map(found -> Double.valueOf(found.group()));
    }

    private static LsfJob job(JsonNode record, LsfTimes times) {
        long number = number(record, "JOBID")
                .orElseThrow(() -> new Failure("it has no JOBID"))
                .longValue();
        LsfJob job = new LsfJob(
                LsfJob.id(number, number(record, "JOBINDEX").orElse(0.0).longValue()));
        job.user = text(record, "USER");
        job.group = text(record, "USER_GROUP");
        job.queue = text(record, "QUEUE");
        job.project = text(record, "PROJ_NAME");
        job.application = text(record, "APPLICATION");
        String name = text(record, "JOB_NAME"); // A job with no name of its own shows its command.
        job.name = name == null || record.path("COMMAND").asText().strip().startsWith(name) ? null : name;
        job.slotsAsked = number(record, "MIN_REQ_PROC").map(Double::intValue).orElse(null);
        job.runLimitSeconds = number(record, "RUNTIMELIMIT")
                .map(minutes -> Math.round(minutes * 60))
                .orElse(null);
        job.asked = text(record, "COMBINED_RESREQ");
        job.effective = text(record, "EFFECTIVE_RESREQ");
        job.requirementWhole = record.has("EFFECTIVE_RESREQ") || record.has("GPU_NUM");
        if (number(record, "GPU_NUM").orElse(0.0) > 0) {
            job.gpuOptions = "num=" + text(record, "GPU_NUM")
                    + Optional.ofNullable(text(record, "GPU_MODE"))
                            .map(mode -> ":mode=" + mode)
                            .orElse("")
                    + Optional.ofNullable(text(record, "J_EXCLUSIVE"))
                            .map(answer -> ":j_exclusive=" + answer)
                            .orElse("");
        }
        job.submittedAt = times.parse(text(record, "SUBMIT_TIME"), null);
        String status = record.path("STAT").asText();
        if (Set.of("PEND", "PSUSP", "WAIT").contains(status)) { // Its start, if any, is an estimate.
            job.reason = text(record, "PEND_REASON");
            return job;
        }
        job.startedAt = times.parse(text(record, "START_TIME"), job.submittedAt);
        Optional.ofNullable(text(record, "ALLOC_SLOT"))
                .or(() -> Optional.ofNullable(text(record, "EXEC_HOST")))
                .ifPresent(hosts -> job.place(List.of(hosts.split(":", -1))));
        job.allocate(record.path("GPU_ALLOC").asText());
        job.totals.setMemoryPeakBytes(Sizes.bytes(text(record, "MAX_MEM"), null));
        job.totals.setMemoryAverageBytes(Sizes.bytes(text(record, "AVG_MEM"), null));
        Matcher clock = CLOCK.matcher(record.path("CPU_USED").asText());
        job.totals.setCpuSeconds(
                clock.find()
                        ? Double.valueOf(Long.parseLong(clock.group(1)) * 3600.0
                                + Long.parseLong(clock.group(2)) * 60.0
                                + Double.parseDouble(clock.group(3)))
                        : number(record, "CPU_USED").orElse(null));
        job.state = status.endsWith("SUSP") ? JobState.SUSPENDED : JobState.RUNNING;
        if (status.equals("DONE") || status.equals("EXIT")) {
            job.end(
                    times.parse(text(record, "FINISH_TIME"), job.startedAt == null ? job.submittedAt : job.startedAt),
                    status.equals("DONE"),
                    Terminations.in(record.path("EXIT_REASON").asText()));
            job.state = job.reason == null && status.equals("EXIT") && !record.has("START_TIME")
                    ? JobState.FAILED
                    : job.state;
            job.exitCode = status.equals("DONE")
                    ? Integer.valueOf(0)
                    : number(record, "EXIT_CODE").map(Double::intValue).orElse(null);
        }
        return job;
    }
}
