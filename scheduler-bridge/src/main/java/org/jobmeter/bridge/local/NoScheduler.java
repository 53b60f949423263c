package org.jobmeter.bridge.local;

import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jobmeter.bridge.EventSource;
import org.jobmeter.schemas.JobEvent;
import org.jspecify.annotations.Nullable;

/** A machine without a scheduler: nothing happens, and progress follows the clock. */
public final class NoScheduler implements EventSource {
    @Override
    public Optional<Instant> poll(@Nullable Instant since, Consumer<List<JobEvent>> events) {
        // All use of the GPUs goes to the ledger as use outside any job.
        return Optional.empty();
    }

    @Override
    public List<String> hosts() {
        return List.of();
    }

    @Override
    public Collection<String> liveRuns() {
        return List.of();
    }
}
