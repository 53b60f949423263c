package org.jobmeter.bridge.slurm;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jobmeter.bridge.Patterns;
import org.jobmeter.schemas.Failure;
import org.jobmeter.schemas.Job;
import org.jobmeter.schemas.JobEvent;
import org.jobmeter.schemas.Placement;
import org.jobmeter.schemas.Request;
import org.jobmeter.schemas.RequestScope;
import org.jobmeter.schemas.Scheduler;
import org.jobmeter.schemas.SchedulerTotals;
import org.jspecify.annotations.Nullable;

/** Makes runs of the rows of sacct's or scontrol's text, from whichever columns they have. */
final class TextJobs {
    private static final Pattern ARRAY = Pattern.compile("(\\d+)_(?:\\d+|\\[(.*)])");

    private TextJobs() {}

    static String id(TextRow row) {
        String id = row.text("jobid", "jobidraw");
        if (id == null || !Patterns.matches(id, "\\d[\\d_+\\[\\],:%-]*(\\..+)?")) {
            throw new Failure(id == null ? "it has no job id" : "'" + id + "' is not a job id");
        }
        return id;
    }

    /** The placement is for a caller that knows more than the totals. */
    static Stream<JobEvent> events(String cluster, TextRow row, List<TextRow> steps, UnaryOperator<Placement> detail) {
        String word = Patterns.without(requireNonNullElse(row.text("state"), ""), "[ +].*")
                .toUpperCase(Locale.ROOT);
        Set<String> flags = Set.of(word.startsWith("OUT_OF_ME") ? "OUT_OF_MEMORY" : word);
        boolean live =
                !Collections.disjoint(flags, Set.of("PENDING", "RUNNING", "SUSPENDED", "CONFIGURING", "COMPLETING"));
        boolean ran = !flags.contains("PENDING")
                && !"None assigned".equals(row.values().get("nodelist"))
                && (!row.values().containsKey("start") || row.text("start") != null);
        Double suspended = row.seconds("suspended");
        Integer raw = row.count("elapsedraw");
        Double elapsed = raw == null ? row.seconds("elapsed") : Double.valueOf(raw);
        Instant submitted = row.time("submit", null);
        Instant start = ran ? row.time("start", submitted) : null;
        Instant end = live ? null : row.time("end", start == null ? submitted : start);
        Instant seenAt = null;
        if (elapsed != null && ran) {
            long spanSeconds = Math.round(elapsed + requireNonNullElse(suspended, 0.0));
            if (start != null && end != null) { // The length tells on which pass of a repeated hour each time was.
                if (Duration.between(start, row.secondPass(end)).toSeconds() == spanSeconds) {
                    end = row.secondPass(end);
                } else if (Duration.between(row.secondPass(start), end).toSeconds() == spanSeconds) {
                    start = row.secondPass(start);
                }
            }
            start = start == null && end != null ? end.minusSeconds(spanSeconds) : start;
            seenAt = start == null ? null : start.plusSeconds(spanSeconds);
        }
        String id = id(row);
        Matcher array = ARRAY.matcher(id);
        Tres allocated = allocation(row);
        Job job = new Job(
                cluster,
                Scheduler.SLURM,
                id,
                array.matches() ? array.group(1) : null,
                row.text("jobidraw"),
                1 + requireNonNullElse(row.count("restarts"), 0),
                row.text("user"),
                row.text("group"),
                row.text("account"),
                row.text("partition"),
                null,
                row.text("jobname"),
                submitted,
                start,
                request(row, allocated));
        SchedulerTotals totals = SchedulerTotals.newBuilder().build();
        Placement placement = null;
        if (ran) {
            String nodes = row.text("nodelist");
            placement = detail.apply(Placements.counted(nodes == null ? List.of() : Ranges.hosts(nodes), allocated));
            placement.setGpuCount(
                    row.values().containsKey("alloctres") || row.values().containsKey("allocgres")
                            ? placement.getGpuCount()
                            : null);
            totals.setRunSeconds(start == null ? elapsed : null);
            totals.setSuspendedSeconds(start == null ? null : suspended);
            measure(totals, row, steps);
        }
        Instant lastAt = seenAt;
        Set<String> state =
                live || Listed.end(flags).isPresent() || end != null || start == null ? flags : Set.of("RUNNING");
        return new Listed(
                        job,
                        state,
                        flags.contains("PENDING") ? row.text("reason") : null,
                        placement,
                        null,
                        null,
                        end == null && !live ? requireNonNullElse(seenAt, Instant.EPOCH) : end,
                        exitCode(row),
                        totals,
                        true)
                .elements(array.matches() ? array.group(2) : null)
                .map(listed -> listed.imported(lastAt));
    }

    /** What a job's steps say of it, for a file that has nothing else. How it ended is not among that. */
    static TextRow fromSteps(List<TextRow> steps) {
        TextRow widest = Collections.max(
                steps,
                Comparator.comparingInt(
                        step -> requireNonNullElse(allocation(step).count("cpu"), 0)));
        Map<String, String> values = new HashMap<>(widest.values());
        values.keySet()
                .retainAll(Set.of(
                        "account", "alloctres", "alloccpus", "ncpus", "allocnodes", "nnodes", "nodelist", "reqmem"));
        values.put("jobid", id(widest).replaceFirst("\\..*", ""));
        boolean running = steps.stream().anyMatch(step -> "RUNNING".equals(step.text("state")));
        values.put("state", running ? "RUNNING" : "");
        values.put("elapsed", requireNonNullElse(widest.text("elapsed"), ""));
        steps.stream()
                .flatMap(step -> Stream.ofNullable(step.text("start")))
                .min(String::compareTo)
                .ifPresent(start -> values.put("start", start));
        steps.stream()
                .flatMap(step -> Stream.ofNullable(step.text("end")))
                .max(String::compareTo)
                .ifPresent(end -> values.put("end", end));
        return new TextRow(values, widest.zone());
    }

    /** Slurm's zero means that it measured nothing, and the steps' peaks may be from different times. */
    private static void measure(SchedulerTotals totals, TextRow job, List<TextRow> steps) {
        double cpuSeconds = Math.max(
                requireNonNullElse(job.cpuSeconds(), 0.0),
                steps.stream()
                        .mapToDouble(step -> requireNonNullElse(step.cpuSeconds(), 0.0))
                        .sum());
        long peakBytes = Stream.concat(Stream.of(job), steps.stream())
                .mapToLong(row -> requireNonNullElse(row.memoryBytes(), 0L))
                .max()
                .orElse(0);
        totals.setCpuSeconds(cpuSeconds > 0 ? Math.rint(cpuSeconds * 1e6) / 1e6 : null);
        totals.setMemoryPeakBytes(peakBytes > 0 ? peakBytes : null);
    }

    private static Tres allocation(TextRow row) {
        Map<String, Long> amounts = new TreeMap<>(
                Tres.parse(requireNonNullElse(row.text("alloctres"), "")).amounts());
        Optional.ofNullable(row.count("alloccpus", "ncpus")).ifPresent(cpus -> amounts.putIfAbsent("cpu", (long) cpus));
        Optional.ofNullable(row.count("allocnodes", "nnodes"))
                .ifPresent(nodes -> amounts.putIfAbsent("node", (long) nodes));
        Matcher gres = Patterns.matcher(requireNonNullElse(row.text("allocgres"), ""), "gpu:(?:[^:,]+:)?(\\d{1,6})\\b");
        if (new Tres(amounts).gpus() == null && gres.find()) {
            amounts.put("gres/gpu", Long.valueOf(gres.group(1)));
        }
        return new Tres(amounts);
    }

    private static Request request(TextRow row, Tres allocated) {
        Tres asked = Tres.parse(requireNonNullElse(row.text("reqtres"), ""));
        Request request = new Request();
        request.setCores(Optional.ofNullable(row.count("reqcpus")).orElse(asked.count("cpu")));
        request.setGpus(asked.gpus());
        request.setGpuType(asked.gpuType());
        Integer minutes = row.count("timelimitraw");
        Double limit = minutes == null ? row.seconds("timelimit") : Double.valueOf(minutes * 60.0);
        request.setTimeLimitSeconds(limit == null || limit == 0 ? null : Math.round(limit));
        // Before 21.08 ReqMem ends in n for each node or c for each CPU; since then it is the total.
        String text = requireNonNullElse(row.text("reqmem"), "");
        Long each = row.bytes("reqmem");
        Integer times = text.endsWith("n")
                ? allocated.count("node")
                : text.endsWith("c") ? allocated.count("cpu") : Integer.valueOf(1);
        request.setMemoryScope(text.endsWith("n") ? RequestScope.HOST : text.endsWith("c") ? RequestScope.SLOT : null);
        request.setMemoryBytes(Stream.of(
                        allocated.memoryBytes(),
                        each == null || times == null ? null : each * times,
                        asked.memoryBytes())
                .filter(bytes -> bytes != null && bytes > 0)
                .findFirst()
                .orElse(null));
        return request;
    }

    private static @Nullable Integer exitCode(TextRow row) {
        Matcher code = Patterns.matcher(requireNonNullElse(row.text("exitcode"), ""), "(\\d{1,3}):(\\d{1,3})");
        return code.matches()
                ? Fields.exitCode(Integer.parseInt(code.group(1)), Integer.parseInt(code.group(2)))
                : null;
    }
}
