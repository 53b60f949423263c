package org.jobmeter.cli.service;

import java.util.HashMap;
import java.util.Map;
import org.jobmeter.bridge.Sizes;
import org.jobmeter.bridge.lsf.LsfSite;
import org.jobmeter.node.settings.Setting;
import org.jobmeter.node.settings.Settings;
import org.jobmeter.schemas.HostName;
import org.jobmeter.schemas.RequestScope;
import org.jobmeter.store.Database;
import org.jobmeter.streams.Rules;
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
                aliases,
                settings.duration(Setting.ACCOUNT_GRACE),
                settings.duration(Setting.ACCOUNT_LATE_LIMIT),
                replay);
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
