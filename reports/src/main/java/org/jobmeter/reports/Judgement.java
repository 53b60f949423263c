package org.jobmeter.reports;

import static java.util.Objects.requireNonNullElse;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jobmeter.schemas.Finding;
import org.jobmeter.schemas.JobReport;
import org.jobmeter.schemas.JobState;

/** Puts a run's findings into words: the verdict, the advice, and the lines for the next script. */
final class Judgement {
    /** The findings' default. A shorter run with none has not been cleared, only not judged. */
    private static final int SHORT_SECONDS = 300;

    private Judgement() {}

    static Sheet.Verdict verdict(JobReport report) {
        List<Finding> findings = report.getFindings();
        if (!findings.isEmpty()) {
            return new Sheet.Verdict(
                    Sheet.Tone.of(findings.get(0).getSeverity()),
                    sentence(findings.stream().map(Finding::getTitle).collect(Collectors.joining(", "))));
        }
        if (report.getRunSeconds() == null) {
            return plain(
                    report.getState() == JobState.PENDING
                            ? "It has not started yet."
                            : "Nothing is known to have run.");
        }
        if (report.getRevision() == 0) {
            return plain("No findings so far. CPU, memory and time are judged at its end.");
        }
        if (report.getRunSeconds() < SHORT_SECONDS) {
            return plain("No findings: too short a run to judge.");
        }
        if (report.getState() != JobState.COMPLETED) {
            return plain("No findings, but it did not run to its end.");
        }
        boolean measured = report.getCpuEfficiency() != null
                && report.getMemoryPeakBytes() != null
                && (report.getGpus().isEmpty()
                        || report.getGpus().stream()
                                .allMatch(gpu -> gpu.getUtilization() != null || gpu.getSmActive() != null));
        return measured
                ? new Sheet.Verdict(Sheet.Tone.GOOD, "No findings: nothing to change.")
                : plain("No findings, but not everything was measured.");
    }

    private static Sheet.Verdict plain(String text) {
        return new Sheet.Verdict(Sheet.Tone.PLAIN, text);
    }

    static String sentence(String words) {
        return words.isEmpty() ? words : words.substring(0, 1).toUpperCase(Locale.ROOT) + words.substring(1) + ".";
    }

    static Sheet.Advice advice(Finding finding) {
        return new Sheet.Advice(
                Sheet.Tone.of(finding.getSeverity()),
                finding.getCode(),
                finding.getEvidence(),
                requireNonNullElse(finding.getAdvice(), ""));
    }

    static List<String> script(JobReport report) {
        return report.getFindings().stream()
                .flatMap(finding -> finding.getDirectives().stream())
                .distinct()
                .sorted(Comparator.comparing(
                        line -> !line.startsWith("#"))) // A scheduler reads no line after a command.
                .toList();
    }

    /** That of the gravest finding whose code begins so. */
    static Sheet.Tone tone(JobReport report, String prefix) {
        return report.getFindings().stream()
                .filter(finding -> finding.getCode().startsWith(prefix))
                .findFirst()
                .map(finding -> Sheet.Tone.of(finding.getSeverity()))
                .orElse(Sheet.Tone.PLAIN);
    }
}
