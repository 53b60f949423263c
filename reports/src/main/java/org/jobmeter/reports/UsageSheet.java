package org.jobmeter.reports;

import static java.util.Objects.requireNonNullElse;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jobmeter.schemas.Amounts;
import org.jobmeter.schemas.Units;
import org.jobmeter.store.Prices;
import org.jobmeter.store.Usage;

/** The page of a period's usage, with the ledger's reconciliation. */
public final class UsageSheet {
    private static final double JOULES_PER_KWH = 3.6e6;
    private static final int MOST_BARS = 12;

    private UsageSheet() {}

    /** Without days there is no chart of them. */
    public static Sheet of(Usage usage, List<Usage.Day> days, Style style) {
        Usage.Group total = usage.total();
        List<Sheet.Table> tables = new ArrayList<>(List.of(groups(usage, style.prices())));
        Optional.ofNullable(usage.reconciliation()).map(UsageSheet::ledger).ifPresent(tables::add);
        String idle = total.idle_gpu_hours() == null
                ? ""
                : ", of which " + Units.decimal(total.idle_gpu_hours(), 1) + " idle";
        String energy = total.energy_joules() == null ? "" : ", and " + kilowattHours(total.energy_joules()) + " kWh";
        return new Sheet(
                "GPU use by " + Units.word(usage.by()),
                Units.time(usage.from(), style.zone()) + " to " + Units.time(usage.to(), style.zone()) + " ("
                        + style.zone() + ")"
                        + (usage.as_of() == null ? "" : ", as known at " + Units.time(usage.as_of(), style.zone())),
                new Sheet.Verdict(
                        Sheet.Tone.PLAIN,
                        usage.groups().isEmpty()
                                ? "No run held a GPU in this period."
                                : Units.decimal(total.gpu_hours(), 1) + " GPU-hours" + idle + energy + "."),
                List.of(),
                List.of(),
                usage.groups().stream()
                        .limit(MOST_BARS)
                        .map(group -> bar(group, usage.groups().get(0).gpu_hours()))
                        .toList(),
                usage.groups().isEmpty()
                        ? List.of()
                        : style.facts(new Prices.Bill(total.cost(), total.co2_kilograms(), total.fully_priced())),
                days.size() < 2 ? List.of() : List.of(chart(days)),
                tables,
                notes(usage));
    }

    private static Sheet.Meter bar(Usage.Group group, double mostHours) {
        double idle = requireNonNullElse(group.idle_gpu_hours(), 0.0);
        return new Sheet.Meter(
                Units.text(group.name()),
                Amounts.ratio(group.gpu_hours() - idle, mostHours),
                requireNonNullElse(Amounts.ratio(idle, mostHours), 0.0),
                Sheet.Tone.PLAIN,
                Units.decimal(group.gpu_hours(), 1) + " h, idle "
                        + Units.fraction(Amounts.ratio(group.idle_gpu_hours(), group.gpu_hours())));
    }

    private static Chart chart(List<Usage.Day> days) {
        Map<LocalDate, Usage.Day> byDate = days.stream().collect(Collectors.toMap(Usage.Day::date, day -> day));
        LocalDate last = days.get(days.size() - 1).date();
        List<Usage.Day> every = days.get(0)
                .date()
                .datesUntil(last.plusDays(1))
                .map(date -> byDate.getOrDefault(date, new Usage.Day(date, 0, null)))
                .toList();
        double top = Math.max(
                1e-9, days.stream().mapToDouble(Usage.Day::gpuHours).max().orElseThrow());
        return new Chart(
                "GPU-hours and their idle part, by the day on which runs ended",
                Units.decimal(top, 1) + " h",
                days.get(0).date().toString(),
                last.toString(),
                every.stream().map(day -> day.gpuHours() / top).toList(),
                List.of(),
                every.stream()
                        .map(day -> requireNonNullElse(day.idleGpuHours(), Double.NaN) / top)
                        .toList());
    }

    private static Sheet.Table groups(Usage usage, Prices prices) {
        List<String> headings = new ArrayList<>(
                List.of(usage.by().name(), ">RUNS", ">GPU-HOURS", ">IDLE", ">UNMETERED", ">ENERGY (kWh)"));
        if (prices.hasCost()) {
            headings.add((">COST " + prices.currency()).strip());
        }
        if (prices.hasCarbon()) {
            headings.add(">CO2 (kg)");
        }
        return new Sheet.Table(
                headings,
                usage.groups().stream().map(group -> row(group, prices)).toList());
    }

    private static List<String> row(Usage.Group group, Prices prices) {
        List<String> row = new ArrayList<>(List.of(
                Units.text(group.name()),
                Long.toString(group.runs()),
                Units.decimal(group.gpu_hours(), 3),
                Units.decimal(group.idle_gpu_hours(), 3),
                Units.decimal(group.unmetered_gpu_hours(), 3),
                Units.or(group.energy_joules(), UsageSheet::kilowattHours)));
        String mark = group.fully_priced() ? "" : ">= ";
        if (prices.hasCost()) {
            row.add(Units.or(group.cost(), cost -> mark + Units.decimal(cost, 2)));
        }
        if (prices.hasCarbon()) {
            row.add(Units.or(group.co2_kilograms(), kilograms -> mark + Units.decimal(kilograms, 3)));
        }
        return row;
    }

    private static Sheet.Table ledger(Usage.Reconciliation ledger) {
        return new Sheet.Table(
                List.of("LEDGER", ">kWh", ">MILLIJOULES"),
                List.of(
                        account("Runs", ledger.runs_millijoules()),
                        account("Unallocated", ledger.unallocated_millijoules()),
                        account("Use outside any job", ledger.outside_jobs_millijoules()),
                        account("Not attributable", ledger.not_attributable_millijoules()),
                        account("The boards' total", ledger.devices_millijoules()),
                        account("Difference", ledger.difference())));
    }

    private static List<String> notes(Usage usage) {
        List<String> notes = new ArrayList<>();
        Usage.Reconciliation ledger = usage.reconciliation();
        if (ledger != null
                && Math.abs(requireNonNullElse(usage.total().energy_joules(), 0.0) - ledger.runs_millijoules() / 1000.0)
                        >= JOULES_PER_KWH / 2000) {
            notes.add(
                    "The runs' energy differs from the ledger's, which has whole quarters of an hour and no stored replays.");
        }
        if (!usage.total().fully_priced()) {
            notes.add("A figure marked >= lacks a rate, or energy that was not measured.");
        }
        return notes;
    }

    private static List<String> account(String name, long millijoules) {
        return List.of(name, kilowattHours(millijoules / 1000.0), Long.toString(millijoules));
    }

    private static String kilowattHours(double joules) {
        return Units.decimal(joules / JOULES_PER_KWH, 3);
    }
}
