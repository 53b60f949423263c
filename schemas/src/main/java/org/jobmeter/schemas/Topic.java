package org.jobmeter.schemas;

import java.time.Duration;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The Kafka topics, and how each is kept. */
public enum Topic {
    NODE_SAMPLES("node-samples", Keeping.WEEK),
    JOB_EVENTS("job-events", Keeping.MONTH),
    JOB_REPORTS("job-reports", Keeping.LATEST_FOR_A_MONTH),
    JOB_PROGRESS("job-progress", Keeping.LATEST_FOR_A_MONTH),
    GPU_LEDGER("gpu-ledger", Keeping.LATEST_FOR_A_MONTH),
    DEAD_LETTERS("dead-letters", Keeping.MONTH),
    SCHEMAS("jobmeter-schemas", Keeping.LATEST),
    /** Internal: holds and progress on their way to the host stage. */
    HOST_UPDATES("jobmeter-host-updates", Keeping.WEEK),
    /** Internal: events, host totals and progress on their way to the job stage. */
    JOB_UPDATES("jobmeter-job-updates", Keeping.WEEK);

    /** Room for the report or the start event of a job on tens of thousands of GPUs. */
    public static final int MAX_RECORD_BYTES = 16 << 20;

    /** The consumer group of the accounting, with which its own topics and transactions begin too. */
    public static final String ACCOUNT_GROUP = "jobmeter-account";

    private enum Keeping {
        WEEK("delete", Duration.ofDays(7).toMillis()),
        MONTH("delete", Duration.ofDays(30).toMillis()),
        LATEST_FOR_A_MONTH("compact,delete", Duration.ofDays(30).toMillis()),
        LATEST("compact", -1);

        private final String policy;
        private final long retentionMs;

        Keeping(String policy, long retentionMs) {
            this.policy = policy;
            this.retentionMs = retentionMs;
        }
    }

    private final String topicName;
    private final Keeping keeping;

    Topic(String topicName, Keeping keeping) {
        this.topicName = topicName;
        this.keeping = keeping;
    }

    public static Topic named(String name) {
        for (Topic topic : values()) {
            if (topic.topicName.equals(name)) {
                return topic;
            }
        }
        throw new Failure(name + " is not one of jobmeter's topics, which are "
                + Stream.of(values()).map(Topic::topicName).collect(Collectors.joining(", ")));
    }

    public String topicName() {
        return topicName;
    }

    /** How many replicas must have a record before it counts as taken. Of three, one may be away. */
    public static int inSync(int replicas) {
        return Math.max(1, Math.min(2, replicas - 1));
    }

    Map<String, String> config(int replicas) {
        return Map.of(
                "min.insync.replicas",
                Integer.toString(inSync(replicas)),
                "cleanup.policy",
                keeping.policy,
                "retention.ms",
                Long.toString(keeping.retentionMs),
                // Compaction waits, so that a store that was away for days still finds every revision.
                "min.compaction.lag.ms",
                Long.toString(Keeping.WEEK.retentionMs),
                "max.message.bytes",
                Integer.toString(MAX_RECORD_BYTES),
                // Event time is in the payload: Kafka would delete a replayed record at once by its own timestamp.
                "message.timestamp.type",
                "LogAppendTime");
    }
}
