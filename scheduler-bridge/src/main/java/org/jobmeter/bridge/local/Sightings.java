package org.jobmeter.bridge.local;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jobmeter.bridge.Events;
import org.jobmeter.schemas.Gpu;
import org.jobmeter.schemas.GpuGrant;
import org.jobmeter.schemas.GpuReading;
import org.jobmeter.schemas.GpuUse;
import org.jobmeter.schemas.HostPlacement;
import org.jobmeter.schemas.Job;
import org.jobmeter.schemas.JobEvent;
import org.jobmeter.schemas.JobState;
import org.jobmeter.schemas.MigInstance;
import org.jobmeter.schemas.NodeSample;
import org.jobmeter.schemas.Outcome;
import org.jobmeter.schemas.Placement;
import org.jobmeter.schemas.Reading;
import org.jobmeter.schemas.Scheduler;
import org.jspecify.annotations.Nullable;

/** What one host's samples show of its jobs, and the events that follow from it where no scheduler gives any. */
public final class Sightings {
    /** The job id of the run that spans a recording in which no job shows. */
    public static final String WHOLE_RECORDING = "recording";

    private static final class Sighting {
        private final Instant first;
        private final Set<GpuGrant> gpus = new LinkedHashSet<>();
        private Instant last;

        Sighting(Instant first) {
            this.first = first;
            last = first;
        }
    }

    private final String cluster;
    private final String host;
    private final Map<String, Sighting> jobs = new LinkedHashMap<>();
    private @Nullable Sighting whole;

    public Sightings(String cluster, String host) {
        this.cluster = cluster;
        this.host = host;
    }

    public void add(NodeSample sample) {
        for (Reading reading : sample.getReadings()) {
            Instant at = Instant.ofEpochMilli(reading.getAtMs());
            whole = requireNonNullElse(whole, new Sighting(at));
            whole.last = at;
            for (Gpu gpu : sample.getGpus()) {
                whole.gpus.add(new GpuGrant(gpu.getIndex(), gpu.getUuid(), null, null, null, false));
            }
            reading.getJobs()
                    .forEach(job -> jobs.computeIfAbsent(job.getNodeJobId(), unused -> new Sighting(at)).last = at);
            for (GpuReading gpu : reading.getGpus()) {
                for (GpuUse use : requireNonNullElse(gpu.getUses(), List.<GpuUse>of())) {
                    Sighting user = jobs.get(use.getNodeJobId());
                    if (user != null) {
                        user.gpus.add(grant(deviceUuid(sample.getGpus().get(gpu.getGpu()), use)));
                    }
                }
            }
        }
    }

    private static String deviceUuid(Gpu gpu, GpuUse use) {
        return gpu.getMigInstances().stream()
                .filter(mig -> Objects.equals(mig.getGpuInstanceId(), use.getGpuInstanceId()))
                .map(MigInstance::getUuid)
                .findFirst()
                .orElse(gpu.getUuid());
    }

    static GpuGrant grant(String uuid) {
        return GpuGrant.newBuilder().setUuid(uuid).build();
    }

    /** The GPUs on which the job's processes were seen. */
    public List<GpuGrant> gpusOf(String nodeJobId) {
        Sighting job = jobs.get(nodeJobId);
        return job == null ? List.of() : List.copyOf(job.gpus);
    }

    /**
     * A run for each job, with the GPUs that it used; if there was no job, one run with all the GPUs.
     *
     * @param suffix keeps the job ids apart from those of other hosts
     */
    public List<JobEvent> events(String suffix) {
        if (jobs.isEmpty() && whole != null) {
            return List.of(event(WHOLE_RECORDING + suffix, null, whole));
        }
        return jobs.entrySet().stream()
                .map(job -> event(job.getKey() + suffix, job.getKey(), job.getValue()))
                .toList();
    }

    private JobEvent event(String jobId, @Nullable String nodeJobId, Sighting sighting) {
        Job job = Job.newBuilder()
                .setCluster(cluster)
                .setScheduler(Scheduler.NONE)
                .setJobId(jobId)
                .setNodeJobId(nodeJobId)
                .setStartedAt(sighting.first)
                .build();
        List<GpuGrant> gpus = List.copyOf(sighting.gpus);
        // A job can hold a GPU without using it, so seeing none does not make the count zero.
        Placement placement = new Placement(
                null, gpus.isEmpty() ? null : gpus.size(), List.of(new HostPlacement(host, null, null, gpus)));
        return Events.finished(
                sighting.last,
                job,
                placement,
                Outcome.newBuilder().setState(JobState.UNKNOWN).build());
    }
}
