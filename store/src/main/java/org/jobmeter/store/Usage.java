package org.jobmeter.store;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the GPUs were used for in a period. The names are those of the JSON. */
public record Usage(
        By by,
        Instant from,
        Instant to,
        List<Group> groups,
        @Nullable Reconciliation reconciliation) {
    /** What runs are grouped by. */
    public enum By {
        USER,
        GROUP,
        PROJECT,
        QUEUE,
        MODEL,
        HOST,
        CLUSTER
    }

    /**
     * The runs that have one name in common.
     *
     * @param unmetered_gpu_hours the part of the GPU-hours whose energy is not known
     * @param unbooked_gpu_hours the part that comes from reports alone, since the ledger has no line for it
     */
    public record Group(
            @Nullable String name,
            long runs,
            double gpu_hours,
            @Nullable Double idle_gpu_hours,
            @Nullable Double energy_joules,
            double unmetered_gpu_hours,
            double unbooked_gpu_hours,
            double unbooked_energy_joules) {}

    /** The ledger's accounts beside what the boards themselves used. */
    public record Reconciliation(
            long runs_millijoules,
            long unallocated_millijoules,
            long outside_jobs_millijoules,
            long not_attributable_millijoules,
            long devices_millijoules) {
        public long difference() {
            return devices_millijoules
                    - runs_millijoules
                    - unallocated_millijoules
                    - outside_jobs_millijoules
                    - not_attributable_millijoules;
        }
    }
}
