package org.jobmeter.streams.finding;

import static java.util.Objects.requireNonNullElse;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jobmeter.schemas.Request;
import org.jobmeter.schemas.RequestScope;

/** Lines for bsub. They keep the job's other GPU options, and the scope that it gave its memory. */
final class LsfSyntax implements Syntax {
    private static final Pattern OWN_SCOPE = Pattern.compile("\\bmem\\s*=\\s*[\\w.]+(/(?:task|host|job))");
    private static final Pattern OPTION = Pattern.compile("\\w+=[\\w.,/+!-]+");
    private static final Set<String> DEFAULTS = Set.of("mps=no", "j_exclusive=no", "gvendor=nvidia");

    @Override
    public List<String> cores(Plan plan) {
        String span = plan.hosts == 1 ? "hosts=1" : "ptile=" + Plan.ceiling(plan.cores(), plan.hosts);
        return List.of("#BSUB -n " + plan.cores(), "#BSUB -R \"span[" + span + "]\"");
    }

    @Override
    public List<String> gpus(Plan plan) {
        if (plan.gpus == 0) {
            return List.of();
        }
        Request request = plan.run.request();
        Map<String, String> options = new LinkedHashMap<>(Map.of("num", ""));
        Consumer<String> set = option -> options.put(option.substring(0, option.indexOf('=')), option);
        Stream.of(requireNonNullElse(request.getGpuRequirement(), "").split(":", -1))
                .map(String::strip)
                .filter(OPTION.asMatchPredicate())
                .filter(option -> !DEFAULTS.contains(option))
                .forEach(set);
        // A bare number can be for each task at this site.
        set.accept("num=" + Plan.ceiling(plan.gpus, plan.hosts)
                + (request.getGpuScope() == RequestScope.HOST
                                && !options.toString().contains("/host")
                        ? ""
                        : "/host"));
        if (plan.gpuType != null && !plan.gpuType.equals(request.getGpuType())) {
            set.accept("gmodel=" + plan.gpuType);
        }
        Optional.ofNullable(plan.gpuProtection).ifPresent(set);
        return List.of("#BSUB -gpu \"" + String.join(":", options.values()) + "\"");
    }

    @Override
    public String memory(Plan plan, long amount, char unit) {
        Request request = plan.run.request();
        Matcher own = OWN_SCOPE.matcher(request.getRequirement() + " " + request.getEffectiveRequirement());
        return "#BSUB -R \"rusage[mem=" + amount + unit + "B" + (own.find() ? own.group(1) : "") + "]\"";
    }

    @Override
    public String time(long hours, long minutes) {
        return String.format(Locale.ROOT, "#BSUB -W %d:%02d", hours, minutes);
    }

    @Override
    public String exclusion(List<String> hosts) {
        return hosts.stream()
                .map(host -> "hname!='" + host + "'")
                .collect(Collectors.joining(" && ", "#BSUB -R \"select[", "]\""));
    }
}
