package org.jobmeter.streams.finding;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jobmeter.schemas.GpuUsage;
import org.jobmeter.schemas.HostUsage;
import org.jobmeter.schemas.Severity;
import org.jobmeter.schemas.Units;

/** Some hosts did the work, and the others nothing. */
final class HostsUnused implements Rule {
    private static final double IDLE_CORES = 0.02;

    @Override
    public String code() {
        return "HOSTS_UNUSED";
    }

    @Override
    public Optional<Draft> judge(Case run, Plan plan) {
        List<HostUsage> hosts = run.report().getHostUsage();
        if (hosts.size() < 2
                || !run.showsItsNeeds()
                || !run.isCovered()
                || hosts.stream().anyMatch(host -> host.getCpuSeconds() == null)
                || run.measuredGpus().size() < run.report().getGpus().size()) {
            return Optional.empty();
        }
        Set<String> withBusyGpus = run.measuredGpus().stream()
                .filter(gpu -> !Case.isUnused(gpu))
                .map(GpuUsage::getHost)
                .collect(Collectors.toSet());
        List<HostUsage> used = hosts.stream()
                .filter(host -> requireNonNull(host.getCpuSeconds()) > IDLE_CORES * run.seconds()
                        || withBusyGpus.contains(host.getHost()))
                .toList();
        double seen = hosts.stream()
                .mapToDouble(host -> requireNonNull(host.getCpuSeconds()))
                .sum();
        // CPU time that only the scheduler saw may have been spent on the hosts that seem idle.
        if (used.isEmpty()
                || used.size() == hosts.size()
                || seen < 0.9 * requireNonNull(run.report().getCpuSeconds())) {
            return Optional.empty();
        }
        plan.dropHosts(used);
        return new Draft(
                        Severity.WARNING,
                        "unused hosts",
                        "Only %s of its %s hosts did any work.".formatted(used.size(), hosts.size()))
                .figure("used_hosts", used.size())
                .advise(
                        "Ask for " + Units.count(used.size(), "host")
                                + ", or start the program on all of them, with srun, blaunch or mpirun.",
                        Plan.Part.CORES);
    }
}
