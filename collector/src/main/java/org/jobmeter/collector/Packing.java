package org.jobmeter.collector;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Objects;
import java.util.function.Consumer;
import org.jobmeter.schemas.NodeSample;
import org.jobmeter.schemas.Reading;
import org.jspecify.annotations.Nullable;

/** Gathers readings into samples. One goes when it is old enough, or at once when it has news. */
final class Packing {
    private final Consumer<NodeSample> samples;
    private final long waitMs;
    private @Nullable NodeSample open;
    private long sequence;
    private long sentMs;

    Packing(Node node, Consumer<NodeSample> samples) {
        this.samples = samples;
        waitMs = node.sendInterval().toMillis() - node.interval().toMillis() / 2;
    }

    /** The header is a sample without readings, which describes the node as it was at this one. */
    void add(NodeSample header, Reading reading, boolean urgent) {
        boolean changed = open != null
                && !(open.getGpus().equals(header.getGpus())
                        && open.getDriverState() == header.getDriverState()
                        && Objects.equals(open.getDriverVersion(), header.getDriverVersion()));
        if (changed) {
            send();
        }
        if (open == null) {
            open = header;
            open.setReadings(new ArrayList<>());
        }
        open.getReadings().add(reading);
        if (urgent || changed || reading.getAtMs() - sentMs >= waitMs) {
            send();
            sentMs = reading.getAtMs();
        }
    }

    private void send() {
        NodeSample sample = requireNonNull(open);
        open = null;
        sample.setSequence(++sequence);
        samples.accept(sample);
    }
}
