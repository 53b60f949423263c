package org.jobmeter.bridge.local;

import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.jobmeter.bridge.Events;
import org.jobmeter.schemas.EventKind;
import org.jobmeter.schemas.Failure;
import org.jobmeter.schemas.Gpu;
import org.jobmeter.schemas.GpuGrant;
import org.jobmeter.schemas.HostPlacement;
import org.jobmeter.schemas.Job;
import org.jobmeter.schemas.JobEvent;
import org.jobmeter.schemas.JobState;
import org.jobmeter.schemas.Outcome;
import org.jobmeter.schemas.Placement;
import org.jobmeter.schemas.Scheduler;
import org.jobmeter.schemas.SchedulerTotals;

/**
 * A command that {@code jobmeter run} has run.
 *
 * @param program only the program's name: its arguments can hold secrets
 * @param cores the CPUs that it was allowed to use
 */
public record LocalRun(String cluster, String host, String id, String user, String program, int cores) {
    /** What a shell reports for a command that SIGHUP, SIGINT or SIGTERM ended. */
    private static final Set<Integer> STOPPED = Set.of(129, 130, 143);

    /** The GPUs with these indices, as nvidia-smi numbers them; "all" is every one. */
    public static List<GpuGrant> select(List<String> names, List<Gpu> inventory) {
        if (names.equals(List.of("all"))) {
            return inventory.stream().map(gpu -> Sightings.grant(gpu.getUuid())).toList();
        }
        return names.stream()
                .map(name -> inventory.stream()
                        .filter(gpu -> name.equals(String.valueOf(gpu.getIndex())) || name.equals(gpu.getUuid()))
                        .findFirst()
                        .orElseThrow(() -> new Failure("there is no GPU %s: this machine has %s"
                                .formatted(
                                        name,
                                        inventory.isEmpty()
                                                ? "none"
                                                : inventory.stream()
                                                        .map(Gpu::getIndex)
                                                        .toList()))))
                .map(gpu -> Sightings.grant(gpu.getUuid()))
                .distinct()
                .toList();
    }

    public List<JobEvent> events(
            Instant start, Instant end, List<GpuGrant> gpus, int exitCode, SchedulerTotals totals) {
        Job job = Job.newBuilder()
                .setCluster(cluster)
                .setScheduler(Scheduler.LOCAL)
                .setJobId(id)
                .setNodeJobId(id)
                .setUser(user)
                .setJobName(program)
                .setSubmittedAt(start)
                .setStartedAt(start)
                .build();
        Placement placement = new Placement(cores, gpus.size(), List.of(new HostPlacement(host, cores, null, gpus)));
        JobState failed = STOPPED.contains(exitCode) ? JobState.CANCELLED : JobState.FAILED;
        return List.of(
                Events.of(EventKind.STARTED, start, job, placement),
                Events.finished(
                        end,
                        job,
                        placement,
                        new Outcome(exitCode == 0 ? JobState.COMPLETED : failed, exitCode, totals)));
    }
}
