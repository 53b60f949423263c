package org.jobmeter.streams;

import org.apache.kafka.streams.state.KeyValueStore;
import org.jobmeter.schemas.BridgeProgress;
import org.jobmeter.schemas.Census;
import org.jobmeter.schemas.state.Mark;

/** How far each cluster's bridge has come, as one partition of a stage has heard. */
final class Progress {
    private final Table<Mark> marks;

    Progress(KeyValueStore<String, byte[]> store) {
        marks = new Table<>(store, "p", Mark.class);
    }

    long of(String cluster) {
        Mark mark = marks.get(cluster);
        return mark == null ? 0 : mark.getAtMs();
    }

    /** The same, for a key that begins with the cluster's name and a slash. */
    long ofKey(String key) {
        return of(key.substring(0, key.indexOf('/')));
    }

    void advance(BridgeProgress progress) {
        long throughMs = progress.getThrough().toEpochMilli();
        Census census = progress.getCensus();
        boolean partial = census != null && census.getPart() < census.getParts() - 1;
        if (!partial && throughMs > of(progress.getCluster())) {
            marks.put(progress.getCluster(), new Mark(throughMs));
        }
    }
}
