package org.jobmeter.reports;

import java.time.ZoneId;
import java.util.List;
import org.jobmeter.store.Usage;

/** A period's usage as text, with the ledger's reconciliation. */
public final class UsagePage {
    private static final double JOULES_PER_KWH = 3.6e6;

    private UsagePage() {}

    public static String of(Usage usage, ZoneId zone) {
        Page page = new Page()
                .line("GPU use from " + Units.time(usage.from(), zone) + " to " + Units.time(usage.to(), zone) + " ("
                        + zone + ")")
                .blank()
                .table(
                        "  ",
                        List.of(usage.by().name(), ">RUNS", ">GPU-HOURS", ">IDLE", ">UNMETERED", ">ENERGY (kWh)"),
                        usage.groups().stream().map(UsagePage::row).toList());
        double unbookedHours = usage.groups().stream()
                .mapToDouble(Usage.Group::unbooked_gpu_hours)
                .sum();
        double unbookedJoules = usage.groups().stream()
                .mapToDouble(Usage.Group::unbooked_energy_joules)
                .sum();
        if (unbookedHours > 0) {
            page.blank()
                    .line("  Of this, " + Units.decimal(unbookedHours, 3) + " GPU-hours"
                            + (unbookedJoules > 0 ? " and " + kilowattHours(unbookedJoules) + " kWh" : "")
                            + " come from reports alone, and are not in the ledger.");
        }
        Usage.Reconciliation ledger = usage.reconciliation();
        if (ledger != null) {
            page.blank()
                    .table(
                            "  ",
                            List.of("LEDGER", ">kWh", ">MILLIJOULES"),
                            List.of(
                                    account("Runs", ledger.runs_millijoules()),
                                    account("Unallocated", ledger.unallocated_millijoules()),
                                    account("Use outside any job", ledger.outside_jobs_millijoules()),
                                    account("Not attributable", ledger.not_attributable_millijoules()),
                                    account("The boards' total", ledger.devices_millijoules()),
                                    account("Difference", ledger.difference())));
        }
        return page.toString();
    }

    private static List<String> row(Usage.Group group) {
        return List.of(
                Units.text(group.name()),
                Long.toString(group.runs()),
                Units.decimal(group.gpu_hours(), 3),
                Units.decimal(group.idle_gpu_hours(), 3),
                Units.decimal(group.unmetered_gpu_hours(), 3),
                Units.or(group.energy_joules(), UsagePage::kilowattHours));
    }

    private static List<String> account(String name, long millijoules) {
        return List.of(name, kilowattHours(millijoules / 1000.0), Long.toString(millijoules));
    }

    private static String kilowattHours(double joules) {
        return Units.decimal(joules / JOULES_PER_KWH, 3);
    }
}
