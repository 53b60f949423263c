package org.jobmeter.schemas;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The identity of one run. Job ids wrap and requeued jobs keep theirs, so the times are part of it. */
public final class RunId {
    private RunId() {}

    /** Cluster, job id, submit time and start, the times in seconds since 1970 or a dash where there is none. */
    public static String of(Job job) {
        return job.getCluster() + "/" + job.getJobId() + "/" + seconds(job.getSubmittedAt()) + "/"
                + seconds(job.getStartedAt());
    }

    private static String seconds(@Nullable Instant time) {
        return time == null ? "-" : Long.toString(time.getEpochSecond());
    }
}
