package org.jobmeter.store;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import org.jobmeter.schemas.Amounts;
import org.jspecify.annotations.Nullable;

/**
 * What the GPUs were used for in a period. The names are those of the JSON.
 *
 * @param as_of only what had been stored by then counts; null for everything
 */
public record Usage(
        By by,
        Instant from,
        Instant to,
        @Nullable Instant as_of,
        String currency,
        List<Group> groups,
        Group total,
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

    /** What is asked for. */
    public record Question(
            By by,
            Instant from,
            Instant to,
            @Nullable Instant asOf,
            @Nullable String cluster) {}

    /**
     * The runs that have one name in common.
     *
     * @param unmetered_gpu_hours the part of the GPU-hours whose energy is not known
     * @param fully_priced no part lacked its rate or its energy; otherwise cost and CO2 are too low
     */
    public record Group(
            @Nullable String name,
            long runs,
            double gpu_hours,
            @Nullable Double idle_gpu_hours,
            @Nullable Double energy_joules,
            double unmetered_gpu_hours,
            @Nullable Double cost,
            @Nullable Double co2_kilograms,
            boolean fully_priced) {
        static final Group NOTHING = new Group(null, 0, 0, null, null, 0, null, null, true);

        Group plus(Group other) {
            return new Group(
                    name,
                    runs + other.runs,
                    gpu_hours + other.gpu_hours,
                    Amounts.plus(idle_gpu_hours, other.idle_gpu_hours),
                    Amounts.plus(energy_joules, other.energy_joules),
                    unmetered_gpu_hours + other.unmetered_gpu_hours,
                    Amounts.plus(cost, other.cost),
                    Amounts.plus(co2_kilograms, other.co2_kilograms),
                    fully_priced && other.fully_priced);
        }

        /** To a billionth, so that the order in which the database added the figures does not show. */
        Group rounded() {
            return new Group(
                    name,
                    runs,
                    round(gpu_hours),
                    idle_gpu_hours == null ? null : round(idle_gpu_hours),
                    energy_joules == null ? null : Math.rint(energy_joules * 1000) / 1000,
                    round(unmetered_gpu_hours),
                    cost == null ? null : round(cost),
                    co2_kilograms == null ? null : round(co2_kilograms),
                    fully_priced);
        }

        private static double round(double figure) {
            return new BigDecimal(figure)
                    .round(new MathContext(11))
                    .setScale(9, RoundingMode.HALF_UP)
                    .doubleValue();
        }
    }

    /** The runs that ended on one day. */
    public record Day(
            LocalDate date, double gpuHours, @Nullable Double idleGpuHours) {}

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
