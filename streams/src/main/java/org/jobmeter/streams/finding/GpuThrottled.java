package org.jobmeter.streams.finding;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jobmeter.schemas.Amounts;
import org.jobmeter.schemas.GpuUsage;
import org.jobmeter.schemas.HealthSummary;
import org.jobmeter.schemas.Severity;
import org.jobmeter.schemas.Throttle;
import org.jobmeter.schemas.Units;

/** Heat or a hardware brake slowed a GPU. The ordinary power cap does not count. */
final class GpuThrottled implements Rule {

    @Override
    public String code() {
        return "GPU_THROTTLED";
    }

    @Override
    public Optional<Draft> judge(Case run, Plan plan) {
        List<GpuUsage> slowed = run.report().getGpus().stream()
                .filter(gpu -> share(gpu) >= run.limits().gpuSlowed())
                .toList();
        if (slowed.isEmpty() || !run.isLongEnough()) {
            return Optional.empty();
        }
        slowed.stream().map(GpuUsage::getHost).filter(Objects::nonNull).forEach(plan.excluded::add);
        GpuUsage worst = Collections.max(slowed, Comparator.comparingDouble(GpuThrottled::share));
        String reasons =
                Throttle.in(requireNonNullElse(requireNonNull(worst.getHealth()).getThrottleReasons(), 0L)).stream()
                        .map(Units::word)
                        .collect(Collectors.joining(", "));
        return new Draft(
                        Severity.WARNING,
                        "a GPU was slowed",
                        "%s on %s was slowed for %s of the time (%s)."
                                .formatted(
                                        Units.text(worst.getUuid()),
                                        worst.getHost(),
                                        Units.fraction(share(worst)),
                                        reasons))
                .figure("slowed_fraction", share(worst))
                .advise(
                        "This is not the job's fault. Tell the administrators, and avoid the host meanwhile.",
                        Plan.Part.EXCLUSION);
    }

    private static double share(GpuUsage gpu) {
        HealthSummary health = gpu.getHealth();
        return requireNonNullElse(
                Amounts.ratio(health == null ? null : health.getSlowedSeconds(), gpu.getSeconds()), 0.0);
    }
}
