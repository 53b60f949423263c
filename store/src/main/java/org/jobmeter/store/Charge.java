package org.jobmeter.store;

import static java.util.Objects.requireNonNullElse;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jobmeter.schemas.Amounts;
import org.jobmeter.schemas.EnergyEvidence;
import org.jobmeter.schemas.GpuUsage;
import org.jobmeter.schemas.HostName;
import org.jobmeter.schemas.HostUsage;
import org.jobmeter.schemas.JobReport;
import org.jspecify.annotations.Nullable;

/**
 * A report's GPUs of one model on one host, which is as fine as usage is grouped.
 *
 * @param booked a collector saw them, so that they have lines in the ledger unless the report is a replay's
 */
record Charge(
        @Nullable String host,
        @Nullable String model,
        boolean booked,
        double seconds,
        @Nullable Double idleSeconds,
        @Nullable Double joules,
        double unmeteredSeconds) {
    private static final List<String> COLUMNS = List.of(
            "run_id",
            "imported",
            "revision",
            "cluster",
            "\"user\"",
            "\"group\"",
            "project",
            "queue",
            "host",
            "model",
            "booked",
            "from_at",
            "to_at",
            "seconds",
            "idle_seconds",
            "joules",
            "unmetered_seconds",
            "first_of_run",
            "first_of_host",
            "first_of_model");

    static Collection<Charge> of(JobReport report) {
        Map<String, String> collectorHosts = new HashMap<>();
        report.getHostUsage().forEach(host -> collectorHosts.put(host.getHost(), host.getCollectorHost()));
        // A scheduler may know the job's energy and not each GPU's.
        boolean onlyTotal = report.getGpuEnergyJoules() != null
                && report.getGpus().stream().allMatch(gpu -> gpu.getEnergyJoules() == null);
        Map<List<@Nullable Object>, Charge> charges = new LinkedHashMap<>();
        for (GpuUsage gpu : report.getGpus()) {
            Double joules = onlyTotal
                    ? Amounts.ratio(
                            report.getGpuEnergyJoules(), report.getGpus().size())
                    : gpu.getEnergyJoules();
            EnergyEvidence evidence = gpu.getEvidence();
            double known = joules == null
                    ? 0
                    : evidence == null
                            ? 1
                            : Math.min(
                                    1,
                                    requireNonNullElse(
                                            Amounts.ratio(evidence.getKnownSeconds(), gpu.getSeconds()), 1.0));
            Charge charge = new Charge(
                    gpu.getHost() == null
                            ? null
                            : requireNonNullElse(collectorHosts.get(gpu.getHost()), HostName.shortName(gpu.getHost())),
                    gpu.getModel(),
                    evidence != null,
                    gpu.getGpuHours() * 3600,
                    gpu.getIdleGpuHours() == null ? null : gpu.getIdleGpuHours() * 3600,
                    joules,
                    gpu.getGpuHours() * 3600 * (1 - known));
            charges.merge(Arrays.asList(charge.host, charge.model, charge.booked), charge, Charge::plus);
        }
        return charges.values();
    }

    /** What rounding, or an edge a moment before a host's first reading, leaves unmetered. */
    static boolean isNegligible(double unmeteredSeconds, double seconds) {
        return unmeteredSeconds <= 1e-4 * seconds;
    }

    private Charge plus(Charge other) {
        return new Charge(
                host,
                model,
                booked,
                seconds + other.seconds,
                Amounts.plus(idleSeconds, other.idleSeconds),
                Amounts.plus(joules, other.joules),
                unmeteredSeconds + other.unmeteredSeconds);
    }

    /** Writes the charges of the reports that have times. */
    static void copy(Connection connection, List<JobReport> reports, boolean replayed) throws SQLException {
        BinaryCopy copy = new BinaryCopy();
        for (JobReport report : reports) {
            if (report.getGpus().isEmpty() || report.getStartedAt() == null || report.getEndedAt() == null) {
                continue;
            }
            Instant from = edges(report, HostUsage::getWindowStart)
                    .min(Comparator.naturalOrder())
                    .orElse(report.getStartedAt());
            Instant to = edges(report, HostUsage::getWindowEnd)
                    .max(Comparator.naturalOrder())
                    .orElse(report.getEndedAt());
            Set<Optional<String>> hosts = new HashSet<>();
            Set<Optional<String>> models = new HashSet<>();
            for (Charge charge : of(report)) {
                copy.row(COLUMNS.size());
                Arrays.<@Nullable Object>asList(
                                report.getRunId(),
                                report.getImported(),
                                report.getRevision(),
                                report.getCluster(),
                                report.getUser(),
                                report.getGroup(),
                                report.getProject(),
                                report.getQueue(),
                                charge.host,
                                charge.model,
                                charge.booked && !replayed,
                                from,
                                to,
                                charge.seconds,
                                charge.idleSeconds,
                                charge.joules,
                                charge.unmeteredSeconds,
                                hosts.isEmpty(),
                                hosts.add(Optional.ofNullable(charge.host)),
                                models.add(Optional.ofNullable(charge.model)))
                        .forEach(copy::value);
            }
        }
        copy.send(connection, "jobmeter_data.gpu_charges", COLUMNS);
    }

    private static Stream<Instant> edges(JobReport report, Function<HostUsage, @Nullable Instant> edge) {
        return report.getHostUsage().stream().map(edge).filter(Objects::nonNull);
    }
}
