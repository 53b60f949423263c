package org.jobmeter.bridge;

import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jobmeter.schemas.JobEvent;
import org.jspecify.annotations.Nullable;

/** A scheduler that can be polled. */
public interface EventSource {
    /**
     * Passes on what has happened since the last poll. After an {@link Unavailable}, the next poll makes up for it.
     *
     * @param since how far events were known to be complete; null on the very first start
     * @return the time of something that has happened and could not be told yet, which progress must not pass
     */
    Optional<Instant> poll(@Nullable Instant since, Consumer<List<JobEvent>> events);

    /** The ids of the runs that were pending or running at the last poll. */
    Collection<String> liveRuns();

    /** The hosts on which it can run jobs. */
    List<String> hosts();
}
