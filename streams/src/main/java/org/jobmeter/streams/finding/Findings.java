package org.jobmeter.streams.finding;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jobmeter.schemas.Finding;
import org.jobmeter.schemas.JobReport;

/** Judges a report. The rules run in order, and each sees what the earlier ones have planned for the next run. */
public final class Findings {
    private static final List<Rule> RULES = List.of(
            new GpuHardwareError(),
            new GpuThrottled(),
            new HostsUnused(),
            new GpuUnused(),
            new GpuPartlyUnused(),
            new GpuLowUtilization(),
            new GpuTooLarge(),
            new GpuSharedMode(),
            new CpuOversubscribed(),
            new CpuUnderRequested(),
            new CpuSerial(),
            new CpuLowEfficiency(),
            new MemoryExhausted(),
            new MemoryUnderRequested(),
            new MemoryOverRequested(),
            new TimeExhausted(),
            new TimeOverRequested());

    private Findings() {}

    public static List<String> codes() {
        return RULES.stream().map(Rule::code).toList();
    }

    /** The gravest first. */
    public static List<Finding> of(JobReport report, Thresholds thresholds) {
        if (report.getRunSeconds() == null) {
            return List.of();
        }
        Case run = new Case(report, thresholds);
        Plan plan = new Plan(run);
        Map<String, Draft> drafts = new LinkedHashMap<>();
        for (Rule rule : RULES) {
            if (!thresholds.switchedOff().contains(rule.code()) && (rule.appliesLive() || !run.isLive())) {
                rule.judge(run, plan).ifPresent(draft -> drafts.put(rule.code(), draft));
            }
        }
        List<Finding> findings = new ArrayList<>();
        drafts.forEach((code, draft) -> findings.add(draft.finish(code, plan)));
        findings.sort(Comparator.comparing(Finding::getSeverity).reversed());
        return findings;
    }
}
