package org.jobmeter.bridge.lsf;

import static java.util.Objects.requireNonNullElse;
import static org.jobmeter.bridge.Patterns.first;

import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jobmeter.bridge.Sizes;
import org.jobmeter.schemas.Failure;
import org.jobmeter.schemas.JobEvent;

/** Reads the report that LSF mails at a job's end, or appends to its output. */
final class MailReport {
    static final Pattern START = Pattern.compile("(?m)^Subject: Job (\\d+(?:\\[\\d+])?): ");

    private static final Pattern DIRECTIVE = Pattern.compile("(?m)^#BSUB\\h+(.*)");
    private static final Pattern FLAG =
            Pattern.compile("(?:^|\\s)-(R|gpu|n|W|J|P|G|app)\\s+(?:\"([^\"]*)\"|'([^']*)'|([^\\s#]+))");
    private static final Pattern HOST = Pattern.compile("(?m)^(?:Job was executed on host\\(s\\) | {10,})<([^>\\s]+)>");
    private static final String RULE = "-".repeat(60);

    private MailReport() {}

    static JobEvent read(String id, String text, LsfSite site, LsfTimes times) {
        // The job's own script stands between the first two rules, and its output may follow the summary.
        String[] parts = text.split(RULE, -1);
        String head = parts[0];
        String script = parts.length > 2 ? parts[1] : "";
        String summary = (parts.length > 2 ? parts[2] : text).split("The output \\(if any\\)", -1)[0];
        LsfJob job = new LsfJob(id);
        job.requirementWhole = false; // Flags on bsub's command line are not shown.
        job.user = first(head, "by user <([^>]+)>").orElse(null);
        job.queue = first(head, "in queue <([^>]+)>").orElse(null);
        // A job with no name of its own shows its command.
        job.name = first(head, "(?m)^Job <([^\\s;]+)> was submitted")
                .filter(name -> !script.strip().endsWith(name))
                .orElse(null);
        job.submittedAt =
                times.parse(first(head, "was submitted from host .* at (.*)").orElse(null), null);
        job.startedAt = times.parse(first(head, "(?m)^Started at (.*)").orElse(null), job.submittedAt);
        job.place(HOST.matcher(head).results().map(host -> host.group(1)).toList());
        DIRECTIVE
                .matcher(script)
                .results()
                .flatMap(line -> FLAG.matcher(line.group(1)).results())
                .forEach(flag -> direct(job, flag));
        Instant end = times.parse(
                first(head, "(?m)^(?:Terminated at|Results reported (?:at|on)) (.*)")
                        .orElse(null),
                job.startedAt);
        if (end == null) {
            throw new Failure("the report of job " + id + " does not say when it ended");
        }
        boolean done = summary.contains("Successfully completed.");
        job.end(end, done, Terminations.in(summary));
        job.exitCode = done
                ? Integer.valueOf(0)
                : first(summary, "Exited with exit code (\\d{1,3})")
                        .map(Integer::valueOf)
                        .orElse(null);
        Function<String, Optional<String>> figure =
                label -> first(summary, "(?m)^\\h*" + label + "\\h*:\\h*(\\d{1,15}(?:\\.\\d+)?(?: [KMGT]B)?)");
        job.totals.setCpuSeconds(figure.apply("CPU time").map(Double::valueOf).orElse(null));
        job.totals.setMemoryPeakBytes(Sizes.bytes(figure.apply("Max Memory").orElse(null), null));
        job.totals.setMemoryAverageBytes(
                Sizes.bytes(figure.apply("Average Memory").orElse(null), null));
        job.totals.setSwapPeakBytes(Sizes.bytes(figure.apply("Max Swap").orElse(null), null));
        job.totals.setProcesses(first(summary, "Max Processes\\h*:\\h*(\\d{1,9})")
                .map(Integer::valueOf)
                .orElse(null));
        job.totals.setThreads(first(summary, "Max Threads\\h*:\\h*(\\d{1,9})")
                .map(Integer::valueOf)
                .orElse(null));
        job.memoryAskedBytes =
                Sizes.bytes(figure.apply("Total Requested Memory").orElse(null), null);
        return job.imported(site, null);
    }

    private static void direct(LsfJob job, MatchResult flag) {
        String value = Stream.of(flag.group(2), flag.group(3), flag.group(4))
                .filter(Objects::nonNull)
                .findFirst()
                .orElseThrow();
        switch (flag.group(1)) {
            case "R" -> job.asked = job.asked == null ? value : job.asked + " " + value;
            case "gpu" -> job.gpuOptions = value;
            case "n" ->
                job.slotsAsked =
                        first(value, "^(\\d{1,7})").map(Integer::valueOf).orElse(null);
            case "W" ->
                job.runLimitSeconds = first(value, "^(?:\\d+:)?(\\d{1,7})")
                        .map(minutes -> 60
                                * (Long.parseLong(minutes)
                                        + 60
                                                * Long.parseLong(first(value, "^(\\d{1,7}):")
                                                        .orElse("0"))))
                        .orElse(null);
            case "J" -> job.name = requireNonNullElse(job.name, value);
            case "P" -> job.project = value;
            case "G" -> job.group = value;
            default -> job.application = value;
        }
    }
}
