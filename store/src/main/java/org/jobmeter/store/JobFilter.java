package org.jobmeter.store;

import java.time.Instant;
import java.util.List;
import org.jobmeter.schemas.JobState;
import org.jspecify.annotations.Nullable;

/**
 * Which runs to list. Null and an empty list match every one.
 *
 * @param job a job id, an array's id or a run id
 * @param since only those that had not ended before
 * @param until only those that had started before, or if they never did, been submitted
 * @param findings codes, of which a run must have one; ANY stands for every code
 * @param byWaste whether the most idle GPU-hours come first, and then the most idle core-hours
 */
public record JobFilter(
        @Nullable String cluster,
        @Nullable String job,
        @Nullable String user,
        @Nullable String project,
        @Nullable String queue,
        List<JobState> states,
        @Nullable Instant since,
        @Nullable Instant until,
        List<String> findings,
        boolean byWaste) {
    public static final JobFilter ALL = of(null, null);

    public static JobFilter of(@Nullable String cluster, @Nullable String job) {
        return new JobFilter(cluster, job, null, null, null, List.of(), null, null, List.of(), false);
    }
}
