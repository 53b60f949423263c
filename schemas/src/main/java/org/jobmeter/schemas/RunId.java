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

    /** The id that the run had before it started. */
    public static String whileWaiting(String runId) {
        return submission(runId) + seconds(null);
    }

    /** What the ids of all runs of one submission begin with. */
    public static String submission(String runId) {
        return runId.substring(0, runId.lastIndexOf('/') + 1);
    }

    private static String seconds(@Nullable Instant time) {
        return time == null ? "-" : Long.toString(time.getEpochSecond());
    }
}
