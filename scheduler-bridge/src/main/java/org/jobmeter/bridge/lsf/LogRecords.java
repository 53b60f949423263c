package org.jobmeter.bridge.lsf;

import static java.util.Objects.requireNonNullElse;

import java.io.BufferedReader;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jobmeter.bridge.Remarks;
import org.jobmeter.schemas.Failure;
import org.jobmeter.schemas.JobState;

/**
 * Reads lsb.acct, lsb.events and lsb.stream into a book. Their layouts differ under the same type and version, and are
 * told apart by the types of the fields where they part.
 */
final class LogRecords {
    private static final int PENDING = 1 | 2;
    private static final int RUNNING = 4;
    private static final int SUSPENDED = 8 | 16;
    private static final int POST_PROCESSED = 128 | 256;
    private static final int RUN_LIMIT_PLACE = 9;
    private static final int LONGEST_RECORD = 64 << 20;

    /** Types that say nothing about what a job asked for or used. */
    private static final Set<String> IRRELEVANT = Set.of(
            "JOB_START_ACCEPT",
            "JOB_EXECUTE",
            "JOB_SIGNAL",
            "JOB_RUN_RUSAGE",
            "JOB_STARTLIMIT",
            "JOB_FORWARD",
            "JOB_ACCEPTACK",
            "MBD_START",
            "MBD_DIE",
            "LOAD_INDEX");

    private final JobBook book;
    private final Remarks remarks;
    private final Finishes finishes;

    LogRecords(JobBook book, Remarks remarks) {
        this.book = book;
        this.remarks = remarks;
        finishes = new Finishes(remarks);
    }

    /** Reads whole records, and returns the number of the last line. Text before the first record is passed over. */
    long read(String file, long linesBefore, BufferedReader text) throws IOException {
        long number = linesBefore;
        long first = 0;
        StringBuilder record = new StringBuilder();
        boolean open = false;
        for (String line = text.readLine(); line != null; line = text.readLine()) {
            number++;
            if (Tokens.startsRecord(line)) {
                take(record.toString(), file, first);
                record.replace(0, record.length(), line);
                open = isInString(line);
                first = number;
            } else if (open && record.length() < LONGEST_RECORD) {
                record.append('\n').append(line);
                open = !isInString(line);
            } else if (!line.isBlank() && !line.startsWith("#") && (first > 0 || linesBefore > 0)) {
                remarks.damaged(file + ", line " + number, "it is not the start of a record");
            }
        }
        take(record.toString(), file, first);
        return number;
    }

    static boolean isInString(String record) {
        return record.chars().filter(c -> c == '"').count() % 2 == 1;
    }

    private void take(String record, String file, long line) {
        if (record.isEmpty()) {
            return;
        }
        try {
            Tokens fields = new Tokens(record);
            String type = fields.word();
            fields.skip(1);
            take(type, requireNonNullElse(fields.time(), Instant.EPOCH), fields);
        } catch (Failure e) {
            remarks.damaged(file + ", line " + line, Failure.describe(e));
        }
    }

    private void take(String type, Instant at, Tokens fields) {
        switch (type) {
            case "JOB_NEW" -> submission(fields);
            case "JOB_START" -> start(fields, at);
            case "JOB_STATUS" -> status(fields, at);
            case "JOB_FINISH" -> {
                Finishes.Finish finish = finishes.read(fields, at);
                finish.jobs().forEach(finish.fromAccounting() ? book::finishedForGood : book::finished);
            }
            case "JOB_FINISH2" -> {
                LsfJob job = finishes.readPairs(fields, at);
                LsfJob known = book.find(job.id);
                // JOB_FINISH has more, and comes first where both are written.
                if (known == null || known.endedAt == null || known.totals.getSuspendedSeconds() == null) {
                    book.finished(job);
                }
            }
            case "JOB_REQUEUE" -> {
                LsfJob job = book.find(LsfJob.id(fields.number(), fields.number()));
                if (job != null && job.startedAt != null && !at.isBefore(job.startedAt)) {
                    book.requeue(job, at);
                }
            }
            case "JOB_EXT_MSG" -> {
                LsfJob job = book.find(LsfJob.id(fields.number(), fields.number()));
                fields.skip(5);
                String message = requireNonNullElse(fields.text(), "");
                // The owner can post to the box too, so only the first such message after a start counts.
                if (job != null && job.state == JobState.RUNNING && job.gpus.isEmpty() && message.contains(":gpus=")) {
                    job.allocate(message);
                }
            }
            case "JOB_SWITCH" -> {
                fields.skip(1);
                long number = fields.number();
                String queue = fields.text();
                Optional.ofNullable(book.find(LsfJob.id(number, fields.number())))
                        .ifPresent(job -> job.queue = queue);
            }
            case "JOB_CLEAN" -> book.forget(LsfJob.id(fields.number(), fields.number()));
            default -> {
                if (!IRRELEVANT.contains(type)) {
                    remarks.count("records of unknown types");
                }
            }
        }
    }

    /** The fields after the project depend on option bits, and are not needed. */
    private void submission(Tokens fields) {
        LsfJob job = new LsfJob(Long.toString(fields.number()));
        fields.skip(1);
        Finishes.options(job, fields.number());
        job.slotsAsked = (int) Math.max(1, fields.number());
        job.submittedAt = fields.time();
        fields.skip(5);
        job.user = fields.text();
        fields.skip(RUN_LIMIT_PLACE);
        job.runLimitSeconds = fields.positive();
        fields.skip(4);
        job.queue = fields.text();
        job.asked = fields.text();
        fields.skip(8);
        fields.list();
        fields.skip(2);
        job.name = fields.text();
        fields.skip(1);
        fields.skip(3L * fields.count());
        job.mailTo = fields.text();
        job.project = fields.text();
        book.submit(job, job.name != null && job.name.matches("(?s).*\\[\\d[\\d,:\\s-]*](%\\d+)?"));
    }

    private void start(Tokens fields, Instant at) {
        long number = fields.number();
        fields.skip(4);
        List<String> hosts = fields.list();
        fields.skip(3);
        String group = fields.text();
        LsfJob job = book.find(LsfJob.id(number, fields.number()));
        fields.mayEnd();
        fields.skip(2);
        fields.skip(fields.isString() ? 0 : 1); // Only lsb.events has a second word of flags.
        String effective = fields.text();
        LsfJob run = job == null ? null : book.start(job, at);
        if (run != null) {
            run.place(hosts);
            run.group = group;
            run.effective = effective;
        } else if (job == null) {
            remarks.count("starts of jobs whose submission is not in the log");
        }
    }

    private void status(Tokens fields, Instant at) {
        long number = fields.number();
        long status = fields.number();
        long reason = fields.number();
        fields.skip(1);
        double cpuSeconds = fields.decimal();
        Instant end = fields.time();
        Double used = fields.number() == 1 ? Finishes.cpuSeconds(fields) : null;
        Integer exitCode = Finishes.exitCode(fields.number());
        LsfJob job = book.find(LsfJob.id(number, fields.number()));
        fields.mayEnd();
        String termination = Terminations.ofNumber(fields.number());
        if (job == null
                || job.endedAt != null
                || (status & POST_PROCESSED) != 0
                || (job.startedAt != null && at.isBefore(job.startedAt))) {
            return;
        }
        if ((status & (Finishes.DONE | Finishes.EXIT)) != 0) {
            job.end(requireNonNullElse(end, at), (status & Finishes.DONE) != 0, termination);
            job.exitCode = exitCode;
            job.totals.setCpuSeconds(
                    job.startedAt == null ? null : used == null && cpuSeconds > 0 ? Double.valueOf(cpuSeconds) : used);
            if (!fields.isString()) { // Only lsb.events has the memory here.
                Finishes.skipHostUsage(fields);
                job.totals.setMemoryPeakBytes(Finishes.kibibytes(fields.positive()));
                job.totals.setMemoryAverageBytes(Finishes.kibibytes(fields.positive()));
            }
            book.ended(job);
        } else if ((status & PENDING) != 0) {
            LsfJob waiting = job.startedAt == null ? job : book.requeue(job, at);
            if (reason > 0) {
                book.await(waiting, "LSF's pending reason " + reason, at);
            }
        } else if ((status & (SUSPENDED | RUNNING)) != 0) {
            book.suspend(
                    job,
                    (status & SUSPENDED) != 0,
                    at,
                    (status & 16) != 0 ? "stopped by its owner or an administrator" : null);
        }
    }
}
