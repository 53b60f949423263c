package org.jobmeter.streams.finding;

import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jobmeter.schemas.Finding;
import org.jobmeter.schemas.Severity;
import org.jspecify.annotations.Nullable;

/** A finding whose lines are still to be written, since they must agree with those of the others. */
final class Draft {
    private final Severity severity;
    private final String title;
    private final String evidence;
    private final Map<String, Double> figures = new TreeMap<>();
    private final Set<Plan.Part> parts = EnumSet.noneOf(Plan.Part.class);
    private @Nullable String advice;

    Draft(Severity severity, String title, String evidence) {
        this.severity = severity;
        this.title = title;
        this.evidence = evidence;
    }

    Draft figure(String name, double value) {
        figures.put(name, value);
        return this;
    }

    /** With the parts of the plan that it has changed. */
    Optional<Draft> advise(String text, Plan.Part... changed) {
        advice = text;
        parts.addAll(List.of(changed));
        return Optional.of(this);
    }

    Finding finish(String code, Plan plan) {
        Set<Plan.Part> all = plan.withConsequences(parts);
        String caution = plan.caution(parts);
        return new Finding(
                code,
                severity,
                title,
                evidence,
                figures,
                caution.isEmpty() ? advice : advice + " " + caution,
                Syntax.lines(plan, all));
    }
}
