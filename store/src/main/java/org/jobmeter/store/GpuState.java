package org.jobmeter.store;

import java.time.Instant;
import java.util.List;
import org.jobmeter.schemas.ComputeMode;
import org.jobmeter.schemas.MigInstance;
import org.jspecify.annotations.Nullable;

/**
 * A GPU as its collector last reported it. The names are those of the JSON.
 *
 * @param condition ok, or the worst of: silent, paused, absent, hung, lost, errors, slowed
 * @param xids the codes of the last day
 */
public record GpuState(
        String cluster,
        String host,
        @Nullable String rack,
        @Nullable Integer index,
        @Nullable Integer minor,
        String uuid,
        @Nullable String model,
        @Nullable String driver_version,
        @Nullable Long memory_total_bytes,
        @Nullable ComputeMode compute_mode,
        @Nullable String compute_capability,
        @Nullable String pci_address,
        @Nullable Integer mig_slices,
        List<MigInstance> mig_instances,
        Instant heard_at,
        String condition,
        @Nullable Double utilization,
        @Nullable Double power_watts,
        @Nullable Double power_limit_watts,
        @Nullable Double temperature_celsius,
        @Nullable Long throttle_reasons,
        @Nullable Long ecc_corrected,
        @Nullable Long ecc_uncorrected,
        List<Integer> xids) {}
