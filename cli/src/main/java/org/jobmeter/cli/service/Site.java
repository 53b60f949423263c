package org.jobmeter.cli.service;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jobmeter.bridge.Sizes;
import org.jobmeter.bridge.lsf.LsfSite;
import org.jobmeter.node.settings.Setting;
import org.jobmeter.node.settings.Settings;
import org.jobmeter.reports.Style;
import org.jobmeter.schemas.HostName;
import org.jobmeter.schemas.RequestScope;
import org.jobmeter.store.Database;
import org.jobmeter.store.Prices;
import org.jobmeter.streams.Rules;
import org.jobmeter.streams.finding.Findings;
import org.jobmeter.streams.finding.Thresholds;
import org.jobmeter.streams.host.GpuRules;

/** The settings of the parts that the node package does not have. */
public record Site(Settings settings) {
    public Database database() {
        return new Database(
                settings.text(Setting.DATABASE_URL),
                settings.optional(Setting.DATABASE_USER),
                settings.optional(Setting.DATABASE_PASSWORD));
    }

    public Rules rules(boolean replay) {
        Map<String, String> aliases = new HashMap<>();
        settings.pairs(Setting.ACCOUNT_HOST_ALIASES, host -> host)
                .forEach((alias, host) -> aliases.put(HostName.shortName(alias), host));
        return new Rules(
                new GpuRules(
                        settings.choice(Setting.ACCOUNT_GPU_IDS, GpuRules.Numbering.class),
                        settings.pairs(Setting.ACCOUNT_IDLE_WATTS, watts -> (double) Integer.parseUnsignedInt(watts))),
                thresholds(),
                aliases,
                settings.duration(Setting.ACCOUNT_GRACE),
                settings.duration(Setting.ACCOUNT_LATE_LIMIT),
                replay);
    }

    public Thresholds thresholds() {
        return new Thresholds(
                settings.fraction(Setting.FINDINGS_GPU_UTILIZATION),
                settings.fraction(Setting.FINDINGS_GPU_MEMORY),
                settings.fraction(Setting.FINDINGS_GPU_SLOWED),
                settings.fraction(Setting.FINDINGS_CPU_EFFICIENCY),
                settings.fraction(Setting.FINDINGS_CPU_WAITING),
                settings.fraction(Setting.FINDINGS_MEMORY_USE),
                settings.fraction(Setting.FINDINGS_TIME_USE),
                settings.duration(Setting.FINDINGS_SHORTEST_RUN),
                settings.duration(Setting.FINDINGS_IDLE_TIME),
                settings.fraction(Setting.FINDINGS_COVERAGE),
                (long) settings.count(Setting.FINDINGS_LEAST_MEGABYTES) << 20,
                settings.duration(Setting.FINDINGS_LEAST_TIME),
                settings.fraction(Setting.FINDINGS_HEADROOM),
                settings.pairs(
                        Setting.FINDINGS_SMALLER_GPUS, gibibytes -> (long) Integer.parseUnsignedInt(gibibytes) << 30),
                settings.<Set<String>>parsed(
                        Setting.FINDINGS_OFF, "a list of these: " + String.join(", ", Findings.codes()), text -> {
                            Set<String> codes = Pattern.compile("[\\s,]+")
                                    .splitAsStream(text.toUpperCase(Locale.ROOT))
                                    .filter(code -> !code.isEmpty())
                                    .collect(Collectors.toSet());
                            return Findings.codes().containsAll(codes) ? codes : null;
                        }));
    }

    public Style style(boolean colour) {
        return new Style(settings.zone(), prices(), colour);
    }

    public Prices prices() {
        return new Prices(
                settings.text(Setting.COST_CURRENCY),
                rates(Setting.COST_GPU_HOUR, true),
                rates(Setting.COST_KWH, false),
                rates(Setting.COST_CARBON, false),
                rates(Setting.COST_PUE, false));
    }

    private List<Prices.Rate> rates(Setting setting, boolean byModel) {
        return settings.parsed(
                setting,
                "a list like " + (byModel ? "H100=2.5, 1.2, 2027-01-01 H100=2.8" : "1.2, 2027-01-01 1.3")
                        + ", with a point for decimals",
                text -> Prices.parse(text, byModel, settings.zone()));
    }

    /** LSF's own configuration where it can be found, overruled by the settings. */
    public LsfSite lsfSite() {
        String cluster = settings.name(Setting.CLUSTER);
        LsfSite found = settings.lsfDirectory()
                .map(directory -> LsfSite.read(cluster, directory))
                .orElse(new LsfSite(cluster, null, null, false));
        Map<String, RequestScope> scopes = Map.of(
                "slot",
                RequestScope.SLOT,
                "task",
                RequestScope.SLOT,
                "host",
                RequestScope.HOST,
                "job",
                RequestScope.JOB);
        return new LsfSite(
                cluster,
                settings.has(Setting.LSF_MEMORY_UNIT)
                        ? settings.<Long>parsed(
                                Setting.LSF_MEMORY_UNIT, "KB, MB, GB or TB", unit -> Sizes.bytes("1 " + unit, null))
                        : found.memoryUnitBytes(),
                settings.has(Setting.LSF_MEMORY_SCOPE)
                        ? settings.<RequestScope>parsed(Setting.LSF_MEMORY_SCOPE, "slot, host or job", scopes::get)
                        : found.memoryScope(),
                found.gpusPerTask());
    }
}
