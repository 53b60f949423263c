package org.jobmeter.streams.finding;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jobmeter.schemas.GpuUsage;
import org.jobmeter.schemas.HealthSummary;
import org.jobmeter.schemas.Severity;
import org.jobmeter.schemas.Units;

/** A GPU failed under the job. XIDs that a program causes itself, such as 13, 31 and 43, do not count. */
final class GpuHardwareError implements Rule {
    /** Memory errors, a halted controller, NVLink, a fall off the bus, and firmware that does not answer. */
    private static final Set<Integer> HARDWARE_XIDS = Set.of(48, 62, 64, 74, 79, 94, 95, 119, 120, 140);

    @Override
    public String code() {
        return "GPU_HARDWARE_ERROR";
    }

    @Override
    public Optional<Draft> judge(Case run, Plan plan) {
        List<GpuUsage> failed = run.report().getGpus().stream()
                .filter(gpu -> !faults(gpu).isEmpty())
                .toList();
        if (failed.isEmpty()) {
            return Optional.empty();
        }
        failed.stream().map(GpuUsage::getHost).filter(Objects::nonNull).forEach(plan.excluded::add);
        GpuUsage first = failed.get(0);
        return new Draft(
                        Severity.CRITICAL,
                        "a GPU failed",
                        "%s on %s had %s."
                                .formatted(
                                        Units.text(first.getUuid()), first.getHost(), String.join(", ", faults(first))))
                .figure("failed_gpus", failed.size())
                .advise(
                        "This is not the job's fault. Check its results, tell the administrators, and avoid the host until it is mended.",
                        Plan.Part.EXCLUSION);
    }

    private static List<String> faults(GpuUsage gpu) {
        List<String> faults = new ArrayList<>();
        HealthSummary health = gpu.getHealth();
        if (health != null) {
            if (health.getLost()) {
                faults.add("a loss of contact with the driver");
            }
            if (requireNonNullElse(health.getEccUncorrected(), 0L) > 0) {
                faults.add("uncorrected ECC errors (" + health.getEccUncorrected() + ")");
            }
            health.getXids().stream().filter(HARDWARE_XIDS::contains).forEach(xid -> faults.add("XID " + xid));
        }
        return faults;
    }
}
