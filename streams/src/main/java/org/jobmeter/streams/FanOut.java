package org.jobmeter.streams;

import static java.util.Objects.requireNonNull;

import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.streams.processor.api.Record;
import org.jobmeter.schemas.EventKind;
import org.jobmeter.schemas.Failure;
import org.jobmeter.schemas.GpuGrant;
import org.jobmeter.schemas.Job;
import org.jobmeter.schemas.JobEvent;
import org.jobmeter.schemas.Placement;
import org.jobmeter.schemas.Plausibility;
import org.jobmeter.schemas.RunId;
import org.jobmeter.schemas.Topic;
import org.jobmeter.schemas.state.EndOfInput;
import org.jobmeter.schemas.state.HoldNotice;

/**
 * Sends each event to its job and a notice of it to each of its hosts. Progress goes to every partition behind them, so
 * it never overtakes an event.
 */
final class FanOut extends Stage {
    private static final Set<EventKind> FOR_HOSTS =
            EnumSet.of(EventKind.STARTED, EventKind.RESUMED, EventKind.RESIZED, EventKind.ENDED, EventKind.FINISHED);

    private final Rules rules;

    FanOut(Rules rules) {
        super("fan-out");
        this.rules = rules;
    }

    static String jobKey(String cluster, String jobId) {
        return cluster + "/" + jobId;
    }

    @Override
    public void process(Record<String, byte[]> record) {
        if (rules.replay() && Accounting.isEndOfInput(record.value())) {
            send(Topic.HOST_UPDATES, EVERY_PARTITION, new EndOfInput());
            return;
        }
        SpecificRecord value;
        try {
            value = Plausibility.eventOrProgress(record.value(), record.timestamp());
        } catch (Failure unusable) {
            reject(record, Failure.describe(unusable));
            return;
        }
        if (value instanceof JobEvent event) {
            send(
                    Topic.JOB_UPDATES,
                    jobKey(event.getJob().getCluster(), event.getJob().getJobId()),
                    event);
            notifyHosts(event);
        } else {
            send(Topic.JOB_UPDATES, EVERY_PARTITION, value);
            send(Topic.HOST_UPDATES, EVERY_PARTITION, value);
        }
    }

    private void notifyHosts(JobEvent event) {
        Placement placement = event.getPlacement();
        if (placement == null || event.getJob().getStartedAt() == null || !FOR_HOSTS.contains(event.getKind())) {
            return;
        }
        int listed = placement.getHosts().stream()
                .mapToInt(host -> host.getGpus().size())
                .sum();
        boolean openCount = placement.getGpuCount() == null || placement.getGpuCount() > listed;
        placement
                .getHosts()
                .forEach(host -> notifyHost(event, event.getKind(), host.getHost(), host.getGpus(), openCount));
        event.getReleasedHosts().forEach(host -> notifyHost(event, EventKind.ENDED, host, List.of(), false));
    }

    private void notifyHost(JobEvent event, EventKind kind, String host, List<GpuGrant> gpus, boolean openCount) {
        Job job = event.getJob();
        HoldNotice notice = new HoldNotice(
                job.getCluster(),
                RunId.of(job),
                job.getJobId(),
                host,
                job.getNodeJobId(),
                kind,
                event.getAt().toEpochMilli(),
                requireNonNull(job.getStartedAt()).toEpochMilli(),
                gpus,
                openCount);
        send(Topic.HOST_UPDATES, rules.hostKey(job.getCluster(), host), notice);
    }
}
