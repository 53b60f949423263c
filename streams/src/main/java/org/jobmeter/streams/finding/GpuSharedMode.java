package org.jobmeter.streams.finding;

import java.util.Objects;
import java.util.Optional;
import org.jobmeter.schemas.Request;
import org.jobmeter.schemas.Scheduler;
import org.jobmeter.schemas.SchedulerTotals;
import org.jobmeter.schemas.Severity;

/** An LSF job let other jobs onto its GPUs, where one that fills the memory kills them all. */
final class GpuSharedMode implements Rule {
    /** LSF's own processes and the job's shell. */
    private static final int OTHER_PROCESSES = 3;

    @Override
    public String code() {
        return "GPU_SHARED_MODE";
    }

    @Override
    public Optional<Draft> judge(Case run, Plan plan) {
        Request request = run.request();
        if (!"shared".equals(request.getGpuMode())
                || !Objects.equals(request.getGpuExclusive(), false)
                || Objects.equals(request.getGpuMps(), true)
                || run.report().getScheduler() != Scheduler.LSF
                || plan.gpus == 0
                || !run.isLongEnough()) {
            return Optional.empty();
        }
        // In exclusive_process mode a second process of the job's own would be refused too.
        SchedulerTotals totals = run.report().getSchedulerTotals();
        Integer processes = totals == null ? null : totals.getProcesses();
        boolean processEach = processes == null ? plan.cores() <= plan.gpus : processes <= plan.gpus + OTHER_PROCESSES;
        plan.gpuProtection = processEach ? "mode=exclusive_process" : "j_exclusive=yes";
        return new Draft(
                        Severity.HINT,
                        "GPUs in shared mode",
                        "It asked for shared mode, in which another job can use up the GPU's memory and kill it.")
                .advise("Keep other jobs off its GPUs with " + plan.gpuProtection + ".", Plan.Part.GPUS);
    }
}
