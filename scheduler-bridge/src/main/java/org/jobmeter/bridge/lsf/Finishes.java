package org.jobmeter.bridge.lsf;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jobmeter.bridge.Remarks;
import org.jobmeter.schemas.Failure;
import org.jspecify.annotations.Nullable;

/** Reads the records that describe a finished run in full: JOB_FINISH of lsb.acct and lsb.stream, and JOB_FINISH2. */
final class Finishes {
    static final int EXIT = 32;
    static final int DONE = 64;

    private static final long INTERACTIVE = 0x400_0000;
    private static final long NOTIFY_END = 0x100;
    private static final int MOST_ELEMENTS = 2_147_483_646 >> 9;

    private final Remarks remarks;

    Finishes(Remarks remarks) {
        this.remarks = remarks;
    }

    /** lsb.acct has two strings after the time of the last resize, where lsb.stream has counts. */
    record Finish(List<LsfJob> jobs, boolean fromAccounting) {}

    static void options(LsfJob job, long options) {
        job.interactive = (options & INTERACTIVE) != 0;
        job.mailWanted = (options & NOTIFY_END) != 0;
    }

    /** From a wait status. */
    static @Nullable Integer exitCode(long status) {
        return status < 0 ? null : (int) ((status & 0x7f) != 0 ? 128 + (status & 0x7f) : status >> 8 & 0xff);
    }

    static @Nullable Long kibibytes(@Nullable Long amount) {
        return amount == null || amount <= 0 ? null : amount << 10;
    }

    /** The first two of a record's 19 usage figures; LSF writes -1 for none. */
    static @Nullable Double cpuSeconds(Tokens fields) {
        double user = fields.decimal();
        double system = fields.decimal();
        fields.skip(17);
        return user < 0 ? null : Math.rint((user + Math.max(0, system)) * 1e6) / 1e6;
    }

    static void skipHostUsage(Tokens fields) {
        for (int hosts = fields.count(); hosts > 0; hosts--) {
            fields.skip(5);
            fields.skip(2L * fields.count());
        }
    }

    Finish read(Tokens fields, Instant at) {
        long number = fields.number();
        LsfJob job = new LsfJob(Long.toString(number));
        fields.skip(1);
        options(job, fields.number());
        job.slotsAsked = (int) Math.max(1, fields.number());
        job.submittedAt = fields.time();
        fields.skip(2);
        Instant start = fields.time();
        job.user = fields.text();
        job.queue = fields.text();
        job.asked = fields.text();
        fields.skip(8);
        fields.list();
        List<String> hosts = fields.list();
        boolean done = (fields.number() & DONE) != 0;
        fields.decimal();
        job.name = fields.text();
        fields.skip(1);
        Double cpuSeconds = cpuSeconds(fields);
        job.mailTo = fields.text();
        job.project = fields.text();
        Integer exitCode = exitCode(fields.number());
        fields.skip(3);
        long index = fields.number();
        Long peakKib = fields.positive();
        Long swapKib = fields.positive();
        fields.mayEnd();
        fields.skip(6);
        String termination = Terminations.ofNumber(fields.number());
        fields.skip(4);
        job.application = fields.text();
        fields.skip(5);

        LsfJob run = index > 0 ? job.again(LsfJob.id(number, index)) : job;
        run.startedAt = start;
        run.place(hosts);
        run.exitCode = exitCode;
        run.end(at, done, termination);
        run.totals.setCpuSeconds(start == null ? null : cpuSeconds);
        run.totals.setMemoryPeakBytes(kibibytes(peakKib));
        run.totals.setSwapPeakBytes(kibibytes(swapKib));
        boolean accounting = !fields.hasMore() || fields.isString(2);
        List<Long> elements = rest(fields, run, accounting);
        if (index >= 0 || elements.isEmpty()) {
            return new Finish(List.of(run), accounting);
        }
        return new Finish(
                elements.stream()
                        .map(element -> {
                            LsfJob killed = run.again(LsfJob.id(number, element));
                            killed.end(at, done, termination);
                            return killed;
                        })
                        .toList(),
                accounting);
    }

    /** Returns the elements of an array that were killed together while they were pending. */
    private List<Long> rest(Tokens fields, LsfJob job, boolean accounting) {
        fields.skip(accounting ? 4 : 1);
        fields.skip(2L * fields.count());
        skipHostUsage(fields);
        job.runLimitSeconds = fields.positive();
        fields.skip(1);
        job.totals.setMemoryAverageBytes(kibibytes(fields.positive()));
        job.effective = fields.text();
        fields.skip(accounting ? 9 : 7);
        suspension(job, fields.number());
        fields.skip(1);
        fields.skip(2L * fields.count());
        fields.skip(accounting ? 6 : 0);
        List<String> slots = fields.list();
        if (!slots.isEmpty()) {
            job.place(slots);
        }
        if (!accounting) {
            return List.of();
        }
        fields.skip(1);
        List<Long> elements = new ArrayList<>();
        for (int ranges = fields.count(); ranges > 0; ranges--) {
            long first = fields.number();
            long last = fields.number();
            long step = Math.max(1, fields.number());
            if (first < 0 || elements.size() + (last - first) / step > MOST_ELEMENTS) {
                throw new Failure("an array's range is below 0 or has over " + MOST_ELEMENTS + " elements");
            }
            LongStream.iterate(first, element -> element <= last, element -> element + step)
                    .forEach(elements::add);
        }
        fields.skip(1);
        gpuUsage(fields, job);
        fields.skip(fields.count());
        fields.skip(2L * fields.count());
        if (fields.hasMore()) {
            remarks.count("records with extra fields");
        }
        return elements;
    }

    /** LSF's run time leaves out suspension. It can also be too long, and then says nothing. */
    static void suspension(LsfJob job, long runSeconds) {
        if (job.startedAt != null && job.endedAt != null && runSeconds > 0) {
            long rest = Duration.between(job.startedAt, job.endedAt).toSeconds() - runSeconds;
            job.totals.setSuspendedSeconds(rest >= 0 ? Double.valueOf((double) rest) : null);
        }
    }

    private void gpuUsage(Tokens fields, LsfJob job) {
        for (int hosts = fields.count(); hosts > 0; hosts--) {
            GpuFigureText figures = new GpuFigureText(fields.word(), job);
            for (int pairs = fields.count(); pairs > 0; pairs--) {
                String key = fields.word();
                if (!figures.take(key, fields.word())) {
                    remarks.count("GPU usage values not understood");
                    remarks.note("The GPU usage key '" + key + "' or its value is not understood.");
                }
            }
        }
    }

    /** Its count of pairs can be too small, so it is read to its end. */
    LsfJob readPairs(Tokens fields, Instant at) {
        long number = fields.number();
        fields.skip(1);
        Map<String, List<String>> pairs = new HashMap<>();
        while (fields.hasMore()) {
            pairs.computeIfAbsent(fields.word(), unused -> new ArrayList<>()).add(fields.word());
        }
        Function<String, @Nullable String> text =
                key -> pairs.containsKey(key) ? pairs.get(key).get(0).strip() : null;
        ToLongFunction<String> whole = key -> (long) new Tokens(requireNonNullElse(text.apply(key), "-1")).decimal();
        Function<String, @Nullable Instant> time = key -> new Tokens(requireNonNullElse(text.apply(key), "0")).time();
        LsfJob job = new LsfJob(LsfJob.id(number & 0xFFFF_FFFFL, number >> 32));
        options(job, Math.max(0, whole.applyAsLong("options")));
        job.user = text.apply("userName");
        job.queue = text.apply("queue");
        job.project = text.apply("projectName");
        job.name = Objects.equals(text.apply("jobName"), text.apply("command")) ? null : text.apply("jobName");
        job.slotsAsked = (int) Math.max(1, whole.applyAsLong("numProcessors"));
        job.asked = text.apply("resReq");
        job.effective = text.apply("effectiveResReq");
        job.submittedAt = time.apply("submitTime");
        job.startedAt = time.apply("startTime");
        List<String> hosts = pairs.getOrDefault("execHosts", List.of());
        List<String> slots = pairs.getOrDefault("slotUsages", List.of());
        job.place(IntStream.range(0, hosts.size())
                .mapToObj(i -> (slots.size() == hosts.size() ? slots.get(i) + "*" : "") + hosts.get(i))
                .toList());
        job.exitCode = exitCode(Math.max(0, whole.applyAsLong("exitStatus")));
        job.end(
                requireNonNullElse(time.apply("endTime"), at),
                (whole.applyAsLong("jStatus") & DONE) != 0,
                Terminations.ofNumber(whole.applyAsLong("exitInfo")));
        double cpuSeconds = new Tokens(requireNonNullElse(text.apply("cpuTime"), "-1")).decimal();
        job.totals.setCpuSeconds(job.startedAt == null || cpuSeconds < 0 ? null : cpuSeconds);
        job.totals.setMemoryPeakBytes(kibibytes(whole.applyAsLong("maxMem")));
        job.totals.setMemoryAverageBytes(kibibytes(whole.applyAsLong("avgMem")));
        return job;
    }
}
