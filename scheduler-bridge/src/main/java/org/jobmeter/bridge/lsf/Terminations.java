package org.jobmeter.bridge.lsf;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jobmeter.schemas.JobState;
import org.jspecify.annotations.Nullable;

/** LSF's TERM_ reasons. */
final class Terminations {
    /** In the order of their numbers in the logs. */
    private static final List<String> NAMES =
            List.of(("UNKNOWN PREEMPT WINDOW LOAD OTHER RUNLIMIT DEADLINE PROCESSLIMIT FORCE_OWNER FORCE_ADMIN"
                            + " REQUEUE_OWNER REQUEUE_ADMIN CPULIMIT CHKPNT OWNER ADMIN MEMLIMIT EXTERNAL_SIGNAL RMS ZOMBIE SWAP THREADLIMIT SLURM BUCKET_KILL"
                            + " CTRL_PID CWD_NOTEXIST REMOVE_HUNG_JOB ORPHAN_SYSTEM PRE_EXEC_FAIL DATA MC_RECALL RC_RECLAIM CSM_ALLOC KUBE RC")
                    .split(" ", -1));

    private static final Pattern NAMED = Pattern.compile("\\bTERM_[A-Z_]+");

    private Terminations() {}

    /** Null for 0, which an ordinary exit has too. */
    static @Nullable String ofNumber(long number) {
        return number <= 0 ? null : "TERM_" + (number < NAMES.size() ? NAMES.get((int) number) : Long.toString(number));
    }

    static @Nullable String in(String text) {
        return NAMED.matcher(text).results().map(MatchResult::group).findFirst().orElse(null);
    }

    /** The state of a job that did not end well. */
    static JobState state(@Nullable String reason, boolean ran) {
        return switch (requireNonNullElse(reason, "").replaceFirst("^TERM_", "")) {
            case "RUNLIMIT", "DEADLINE", "CPULIMIT", "WINDOW" -> JobState.TIMEOUT;
            case "MEMLIMIT", "SWAP" -> JobState.OUT_OF_MEMORY;
            case "PREEMPT", "RC_RECLAIM" -> JobState.PREEMPTED;
            case "REQUEUE_OWNER", "REQUEUE_ADMIN", "MC_RECALL" -> JobState.REQUEUED;
            case "OWNER", "ADMIN", "FORCE_OWNER", "FORCE_ADMIN", "BUCKET_KILL", "ORPHAN_SYSTEM", "CHKPNT" ->
                JobState.CANCELLED;
            case "ZOMBIE", "REMOVE_HUNG_JOB" -> JobState.NODE_FAILED;
            default -> ran ? JobState.FAILED : JobState.CANCELLED;
        };
    }
}
