package org.jobmeter.store;

import java.time.Instant;
import java.util.List;
import org.jobmeter.schemas.Gpu;
import org.jspecify.annotations.Nullable;

/** A host as its collector last described it. The names are those of the JSON. */
public record Inventory(
        String cluster,
        String host,
        @Nullable String rack,
        @Nullable String driver_version,
        Instant heard_at,
        List<Gpu> gpus) {}
