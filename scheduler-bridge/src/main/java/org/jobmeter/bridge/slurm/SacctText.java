package org.jobmeter.bridge.slurm;

import static java.util.Objects.requireNonNull;

import java.io.BufferedReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jobmeter.schemas.Failure;
import org.jobmeter.schemas.JobEvent;
import org.jspecify.annotations.Nullable;

/** Reads {@code sacct -P} or {@code -p}. sacct quotes nothing, so a row is whole when it has all its fields. */
final class SacctText {
    private static final Pattern HEADER =
            Pattern.compile("(?i)(?:^|[^\\w\\s=-]|\\t)JobID(?:Raw)?(?:[^\\w\\s=%]|\\t|$)");
    private static final Pattern DELIMITER = Pattern.compile("\\w\"?((?:[^\\w\\s\"]|\\t)+)");
    /** Tried in turn where there is no header. */
    private static final List<String> USUAL_DELIMITERS = List.of("^|^", "|#", "|", "\t", ";", ",");

    private static final int MOST_LINES_IN_A_ROW = 1_000;

    private final SlurmFile file;
    private final Consumer<JobEvent> events;
    private final List<TextRow> steps = new ArrayList<>();
    /** By job and step. */
    private final Map<String, Map<String, TextRow>> orphans = new LinkedHashMap<>();

    private List<String> columns;
    private @Nullable String delimiter;
    private @Nullable TextRow job;
    private long jobLine;

    SacctText(SlurmFile file, Consumer<JobEvent> events) {
        this.file = file;
        this.events = events;
        columns = lowerCase(file.columns());
    }

    private static List<String> lowerCase(List<String> names) {
        return names.stream()
                .map(name -> name.replaceFirst("%.*", "").strip().toLowerCase(Locale.ROOT))
                .toList();
    }

    void read(BufferedReader text) throws IOException {
        long number = 0;
        List<String> pending = new ArrayList<>();
        for (String line = text.readLine(); line != null; line = text.readLine()) {
            number++;
            if (line.regionMatches(true, 0, "$ ", 0, 2)
                    || (pending.isEmpty() && (line.isBlank() || isHeader(line)))
                    || !findDelimiter(line)) {
                continue;
            }
            if (!pending.isEmpty() && (split(line).size() >= columns.size() || pending.size() > MOST_LINES_IN_A_ROW)) {
                cutShort(pending, number - 1);
            }
            pending.add(line);
            List<String> fields = split(String.join("\n", pending));
            if (fields.size() >= columns.size()) {
                take(fields, number - pending.size() + 1);
                pending.clear();
            }
        }
        cutShort(pending, number);
        boolean onlySteps = jobLine == 0;
        finishJob();
        for (Map<String, TextRow> ofJob : orphans.values()) {
            file.remarks()
                    .count(onlySteps ? "runs known only from their steps" : "jobs with steps and no row of their own");
            if (onlySteps) {
                steps.addAll(ofJob.values());
                job = TextJobs.fromSteps(steps);
                finishJob();
            }
        }
        if (delimiter == null) {
            throw new Failure(file.path()
                    + (columns.isEmpty()
                            ? " has no header with JobID and a delimiter. Save it with sacct -P, or name its columns with --sacct-columns"
                            : " has no line with the " + columns.size() + " columns that --sacct-columns names"));
        }
    }

    private void cutShort(List<String> pending, long lastLine) {
        if (!pending.isEmpty()) {
            file.damaged(lastLine - pending.size() + 1, "it has fewer than " + columns.size() + " fields");
            pending.clear();
        }
    }

    private boolean isHeader(String line) {
        if (!Character.isLetter((line.replace("\"", "") + " ").charAt(0))
                || line.contains("sacct ")
                || line.contains("=")
                || !HEADER.matcher(line).find()) {
            return false;
        }
        delimiter = DELIMITER
                .matcher(line)
                .results()
                .findFirst()
                .map(found -> found.group(1))
                .orElse("|");
        List<String> names = new ArrayList<>(split(line));
        names.removeIf(String::isBlank); // sacct -p ends each line with the delimiter.
        columns = lowerCase(names);
        return true;
    }

    private boolean findDelimiter(String line) {
        for (int i = 0; delimiter == null && !columns.isEmpty() && i < USUAL_DELIMITERS.size(); i++) {
            String candidate = USUAL_DELIMITERS.get(i);
            int fields = line.split(Pattern.quote(candidate), -1).length;
            delimiter = fields == columns.size() || (fields == columns.size() + 1 && line.endsWith(candidate))
                    ? candidate
                    : null;
        }
        return delimiter != null;
    }

    /** A spreadsheet puts quotes around a field that holds the delimiter. */
    private List<String> split(String line) {
        String between = requireNonNull(delimiter);
        List<String> fields = new ArrayList<>();
        String ended = line + between;
        int lastClosing = ended.lastIndexOf("\"" + between);
        for (int at = 0; at <= line.length(); ) {
            int closing = at < lastClosing && line.startsWith("\"", at) ? ended.indexOf("\"" + between, at + 1) : -1;
            int end = closing >= 0 ? closing + 1 : line.indexOf(between, at);
            end = end < 0 ? line.length() : end;
            fields.add(closing >= 0 ? line.substring(at + 1, closing).replace("\"\"", "\"") : line.substring(at, end));
            at = end + between.length();
        }
        return fields;
    }

    private void take(List<String> fields, long line) {
        while (fields.size() > columns.size() && fields.get(fields.size() - 1).isEmpty()) {
            fields.remove(fields.size() - 1);
        }
        int name = columns.indexOf("jobname");
        if (fields.size() > columns.size() && name >= 0) { // Only a name is likely to hold the delimiter.
            List<String> pieces = fields.subList(name, name + 1 + fields.size() - columns.size());
            String whole = String.join(requireNonNull(delimiter), pieces);
            pieces.clear();
            pieces.add(whole);
        }
        if (fields.stream().allMatch(String::isBlank)) {
            return;
        }
        try {
            if (fields.size() > columns.size()) {
                throw new Failure("it has more than " + columns.size() + " fields");
            }
            Map<String, String> values = new HashMap<>();
            IntStream.range(0, columns.size()).forEach(i -> values.put(columns.get(i), fields.get(i)));
            TextRow row = new TextRow(values, file.zone());
            String id = TextJobs.id(row);
            if (!id.contains(".")) {
                finishJob();
                job = row;
                jobLine = line;
            } else if (job != null && id.startsWith(TextJobs.id(job) + ".")) {
                steps.removeIf(step -> TextJobs.id(step).equals(id));
                steps.add(row);
            } else {
                orphans.computeIfAbsent(id.substring(0, id.indexOf('.')), unused -> new LinkedHashMap<>())
                        .put(id, row);
            }
        } catch (Failure e) {
            file.damaged(line, Failure.describe(e));
        }
    }

    private void finishJob() {
        List<JobEvent> made = List.of();
        try {
            made = job == null
                    ? made
                    : TextJobs.events(file.cluster(), job, steps, placement -> placement)
                            .toList();
        } catch (Failure e) {
            file.damaged(jobLine, Failure.describe(e));
        }
        made.forEach(events);
        job = null;
        steps.clear();
    }
}
