package org.jobmeter.reports;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jobmeter.schemas.Amounts;
import org.jobmeter.schemas.Finding;
import org.jobmeter.schemas.JobReport;
import org.jobmeter.schemas.JobState;
import org.jobmeter.schemas.Units;
import org.jobmeter.store.Prices;
import org.jspecify.annotations.Nullable;

/** The page of many runs: an array's elements, or the jobs that one letter stands for. */
public final class DigestSheet {
    private static final int MOST_LISTED = 20;
    private static final Pattern MEMORY_LINE = Pattern.compile("[-\\[]mem(?:-per-cpu)?=(\\d+)([MG])");

    private DigestSheet() {}

    public static Sheet ofArray(List<JobReport> runs, Style style) {
        JobReport first = runs.get(0);
        long elements = runs.stream().map(JobReport::getJobId).distinct().count();
        return of(
                "Array " + first.getArrayId() + (first.getJobName() == null ? "" : " (" + first.getJobName() + ")")
                        + ": " + Units.count((int) elements, "element"),
                ReportSheet.owner(first),
                runs,
                script(runs),
                style);
    }

    public static Sheet ofJobs(List<JobReport> runs, Style style) {
        return of(
                Units.count(runs.size(), "run") + " of your jobs ended",
                "user " + runs.get(0).getUser(),
                runs,
                List.of(),
                style);
    }

    /**
     * One script starts every element, so the lines of one may be too tight for another. Those given are the lines of
     * the element that needs most memory, if all the others have the same but for their memory.
     */
    private static List<String> script(List<JobReport> runs) {
        return runs.stream()
                .filter(run -> run.getRevision() > 0)
                .max(Comparator.comparingLong(DigestSheet::suggestedMebibytes))
                .filter(largest -> runs.stream().allMatch(other -> isCoveredBy(other, largest)))
                .map(Judgement::script)
                .orElse(List.of());
    }

    private static boolean isCoveredBy(JobReport run, JobReport largest) {
        List<String> lines = Judgement.script(run);
        boolean hasMemoryLine = lines.stream().anyMatch(MEMORY_LINE.asPredicate());
        return run.getState() == largest.getState()
                && Judgement.script(largest).stream()
                        .allMatch(line -> lines.contains(line)
                                || (MEMORY_LINE.matcher(line).find() && hasMemoryLine));
    }

    /** The most for a run that has no line for memory. */
    private static long suggestedMebibytes(JobReport run) {
        Matcher memory = MEMORY_LINE.matcher(String.join("\n", Judgement.script(run)));
        return memory.find()
                ? Long.parseLong(memory.group(1)) << (memory.group(2).equals("G") ? 10 : 0)
                : Long.MAX_VALUE;
    }

    private static Sheet of(String title, String subtitle, List<JobReport> runs, List<String> script, Style style) {
        Map<String, List<Finding>> byCode = runs.stream()
                .flatMap(run -> run.getFindings().stream())
                .sorted(Comparator.comparing(Finding::getSeverity).reversed())
                .collect(Collectors.groupingBy(Finding::getCode, LinkedHashMap::new, Collectors.toList()));
        List<Sheet.Advice> advice = byCode.values().stream()
                .map(kind -> new Sheet.Advice(
                        Sheet.Tone.of(kind.get(0).getSeverity()),
                        kind.get(0).getCode(),
                        "In " + kind.size() + " of " + runs.size() + " runs. One of them: "
                                + kind.get(0).getEvidence(),
                        ""))
                .toList();
        Sheet.Verdict verdict = advice.isEmpty()
                ? new Sheet.Verdict(Sheet.Tone.PLAIN, "No findings.")
                : new Sheet.Verdict(
                        advice.get(0).tone(),
                        Judgement.sentence(byCode.values().stream()
                                .map(kind -> kind.get(0).getTitle())
                                .collect(Collectors.joining(", "))));
        List<JobReport> listed = runs.stream()
                .sorted(Comparator.comparing((JobReport run) -> run.getState() == JobState.COMPLETED)
                        .thenComparing(run -> -run.getFindings().size()))
                .limit(MOST_LISTED)
                .toList();
        return new Sheet(
                title,
                subtitle,
                verdict,
                advice,
                script,
                meters(runs),
                facts(runs, style),
                List.of(),
                List.of(JobList.GENERAL.table(listed, style.zone())),
                runs.size() > MOST_LISTED
                        ? List.of(
                                "Listed are " + MOST_LISTED
                                        + " runs, first those that did not complete or have findings. `jobmeter jobs` lists them all.")
                        : List.of());
    }

    private static @Nullable Double sum(List<JobReport> runs, Function<JobReport, @Nullable Double> figure) {
        return runs.stream()
                .map(figure)
                .filter(Objects::nonNull)
                .reduce(Double::sum)
                .orElse(null);
    }

    private static List<Sheet.Meter> meters(List<JobReport> runs) {
        List<Sheet.Meter> meters = new ArrayList<>();
        List<JobReport> withUse = runs.stream()
                .filter(run -> run.getGpuUtilization() != null && run.getGpuHours() != null)
                .toList();
        Double percent = Amounts.ratio(
                sum(withUse, run -> requireNonNull(run.getGpuUtilization()) * requireNonNull(run.getGpuHours())),
                sum(withUse, JobReport::getGpuHours));
        if (percent != null) {
            meters.add(new Sheet.Meter(
                    "GPU", percent / 100, 0, Sheet.Tone.PLAIN, Units.percent(percent) + " of the time at work"));
        }
        List<JobReport> withCpu =
                runs.stream().filter(run -> run.getCpuEfficiency() != null).toList();
        Double cpu = Amounts.ratio(sum(withCpu, JobReport::getCpuSeconds), sum(withCpu, JobReport::getCoreSeconds));
        meters.add(new Sheet.Meter(
                "CPU", cpu, 0, Sheet.Tone.PLAIN, Units.or(cpu, share -> Units.fraction(share) + " of the cores")));
        Double memory = runs.stream()
                .map(JobReport::getMemoryEfficiency)
                .filter(Objects::nonNull)
                .max(Double::compare)
                .orElse(null);
        meters.add(new Sheet.Meter(
                "Memory",
                memory,
                0,
                Sheet.Tone.PLAIN,
                Units.or(memory, share -> Units.fraction(share) + " of the request, in the fullest run")));
        return meters;
    }

    private static List<Sheet.Fact> facts(List<JobReport> runs, Style style) {
        List<Sheet.Fact> facts = new ArrayList<>();
        Map<JobState, Long> states =
                runs.stream().collect(Collectors.groupingBy(JobReport::getState, TreeMap::new, Collectors.counting()));
        facts.add(new Sheet.Fact(
                "States",
                states.entrySet().stream()
                        .map(state -> state.getValue() + " " + state.getKey())
                        .collect(Collectors.joining(", "))));
        facts.add(new Sheet.Fact("Run time", range(runs, JobReport::getRunSeconds, Units::duration)));
        facts.add(new Sheet.Fact("Memory peak", range(runs, JobReport::getMemoryPeakBytes, Units::bytes)));
        List<JobReport> withGpus =
                runs.stream().filter(run -> !run.getGpus().isEmpty()).toList();
        if (!withGpus.isEmpty()) {
            long metered = withGpus.stream()
                    .filter(run -> run.getGpuEnergyJoules() != null)
                    .count();
            facts.add(new Sheet.Fact(
                    "GPU-hours",
                    Units.decimal(sum(withGpus, JobReport::getGpuHours), 4) + ", of which "
                            + Units.decimal(sum(withGpus, JobReport::getIdleGpuHours), 4) + " idle"));
            facts.add(new Sheet.Fact(
                    "GPU energy",
                    Units.or(
                            sum(withGpus, JobReport::getGpuEnergyJoules),
                            joules -> Units.energy(joules) + " (boards only)"
                                    + (metered < withGpus.size()
                                            ? ", known for " + metered + " of " + withGpus.size() + " runs"
                                            : ""))));
            facts.addAll(style.facts(
                    withGpus.stream().map(style.prices()::bill).reduce(Prices.Bill.NOTHING, Prices.Bill::plus)));
        }
        return facts;
    }

    private static <T extends Comparable<T>> String range(
            List<JobReport> runs, Function<JobReport, @Nullable T> figure, Function<T, String> text) {
        List<T> known =
                runs.stream().map(figure).filter(Objects::nonNull).sorted().toList();
        return known.isEmpty()
                ? Units.UNKNOWN
                : text.apply(known.get(0)) + " to " + text.apply(known.get(known.size() - 1)) + ", median "
                        + text.apply(known.get(known.size() / 2));
    }
}
