package org.jobmeter.streams.finding;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jobmeter.schemas.Request;
import org.jobmeter.schemas.RequestScope;

/** Lines for sbatch, in the options that the job itself used where that is known. */
final class SlurmSyntax implements Syntax {
    private static final String MARK = "#SBATCH --";

    @Override
    public List<String> cores(Plan plan) {
        List<String> lines = new ArrayList<>();
        if (plan.run.report().getHosts().size() > 1) {
            lines.add(MARK + "nodes=" + plan.hosts);
        }
        boolean oneCoreTasks = plan.tasks() == 0 ? plan.hosts > 1 : plan.tasks() > 1 && plan.coresPerTask() == 1;
        int tasks = oneCoreTasks ? plan.cores() : Math.max(1, plan.tasks());
        if (oneCoreTasks || plan.tasks() == 0 || !lines.isEmpty()) {
            lines.add(MARK + "ntasks=" + tasks);
        }
        if (!oneCoreTasks || plan.tasks() == 0) {
            lines.add(MARK + "cpus-per-task=" + Plan.ceiling(plan.cores(), tasks));
        }
        return lines;
    }

    @Override
    public List<String> gpus(Plan plan) {
        Request request = plan.run.request();
        if (requireNonNullElse(request.getGpuRequirement(), "").matches(".*\\b(shard|mps)\\b.*")) {
            return List.of();
        }
        String type = plan.gpuType != null && PLAIN.matcher(plan.gpuType).matches() ? plan.gpuType + ":" : "";
        if (request.getGpuScope() == RequestScope.JOB) {
            return plan.gpus == 0 ? List.of() : List.of(MARK + "gpus=" + type + plan.gpus);
        }
        return List.of(
                MARK + "gres=" + (plan.gpus == 0 ? "none" : "gpu:" + type + Plan.ceiling(plan.gpus, plan.hosts)));
    }

    @Override
    public String memory(Plan plan, long amount, char unit) {
        return MARK + (plan.isPerSlot() ? "mem-per-cpu=" : "mem=") + amount + unit;
    }

    @Override
    public String time(long hours, long minutes) {
        return String.format(Locale.ROOT, "%stime=%d:%02d:00", MARK, hours, minutes);
    }

    @Override
    public String exclusion(List<String> hosts) {
        return MARK + "exclude=" + String.join(",", hosts);
    }
}
