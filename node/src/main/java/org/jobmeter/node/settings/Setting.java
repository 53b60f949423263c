package org.jobmeter.node.settings;

import org.jspecify.annotations.Nullable;

/** Every setting, with its default. Keys that begin with {@code kafka.} go to the Kafka clients instead. */
public enum Setting {
    HOME("home", null),
    TIMEZONE("timezone", null),
    CLUSTER("cluster", "default"),
    HOST("host", null),
    RACK("rack", null),
    SCHEDULER("scheduler", null),
    METRICS_ADDRESS("metrics.address", null),
    DATABASE_URL("database.url", null),
    DATABASE_USER("database.user", null),
    DATABASE_PASSWORD("database.password", null),
    TOPICS_PARTITIONS("topics.partitions", "12"),
    COLLECT_INTERVAL("collect.interval", "10s"),
    COLLECT_SEND_INTERVAL("collect.send-interval", "10s"),
    COLLECT_SPOOL_MEGABYTES("collect.spool-megabytes", "256"),
    COLLECT_SLURMD_SPOOL("collect.slurmd-spool", "/var/spool/slurmd"),
    COLLECT_CGROUPS("collect.cgroups", "/sys/fs/cgroup"),
    COLLECT_DCGM("collect.dcgm", "passive"),
    COLLECT_DCGM_ADDRESS("collect.dcgm-address", null),
    BRIDGE_INTERVAL("bridge.interval", "2s"),
    BRIDGE_TIMEOUT("bridge.timeout", "2m"),
    LSF_LOG("lsf.log", null),
    LSF_ENVDIR("lsf.envdir", null),
    LSF_MEMORY_UNIT("lsf.memory-unit", null),
    LSF_MEMORY_SCOPE("lsf.memory-scope", null),
    ACCOUNT_GRACE("account.grace", "60s"),
    ACCOUNT_LATE_LIMIT("account.late-limit", "7d"),
    ACCOUNT_GPU_IDS("account.gpu-ids", "minor"),
    ACCOUNT_IDLE_WATTS("account.idle-watts", "H100=70,H200=78,A100=56,A10G=26,T4=27"),
    ACCOUNT_HOST_ALIASES("account.host-aliases", ""),
    FINDINGS_GPU_UTILIZATION("findings.gpu-utilization", "25%"),
    FINDINGS_GPU_MEMORY("findings.gpu-memory", "15%"),
    FINDINGS_GPU_SLOWED("findings.gpu-slowed", "5%"),
    FINDINGS_CPU_EFFICIENCY("findings.cpu-efficiency", "65%"),
    FINDINGS_CPU_WAITING("findings.cpu-waiting", "50%"),
    FINDINGS_MEMORY_USE("findings.memory-use", "50%"),
    FINDINGS_TIME_USE("findings.time-use", "25%"),
    FINDINGS_SHORTEST_RUN("findings.shortest-run", "5m"),
    FINDINGS_IDLE_TIME("findings.idle-time", "30m"),
    FINDINGS_COVERAGE("findings.coverage", "80%"),
    FINDINGS_LEAST_MEGABYTES("findings.least-megabytes", "2048"),
    FINDINGS_LEAST_TIME("findings.least-time", "30m"),
    FINDINGS_HEADROOM("findings.headroom", "20%"),
    FINDINGS_SMALLER_GPUS("findings.smaller-gpus", ""),
    FINDINGS_OFF("findings.off", ""),
    COST_CURRENCY("cost.currency", ""),
    COST_GPU_HOUR("cost.gpu-hour", ""),
    COST_KWH("cost.kwh", ""),
    COST_CARBON("cost.carbon", ""),
    COST_PUE("cost.pue", ""),
    MAIL_SERVER("mail.server", null),
    MAIL_SECURITY("mail.security", "starttls"),
    MAIL_USER("mail.user", null),
    MAIL_PASSWORD("mail.password", null),
    MAIL_FROM("mail.from", null),
    MAIL_DOMAIN("mail.domain", null),
    MAIL_ADDRESSES("mail.addresses", null),
    MAIL_POLICY("mail.policy", "asked"),
    MAIL_HOURLY_CAP("mail.hourly-cap", "20"),
    MAIL_IDLE_WARNING("mail.idle-warning", "off"),
    STORE_SAMPLE_RETENTION("store.sample-retention", "30d");

    private final String key;
    private final @Nullable String fallback;

    Setting(String key, @Nullable String fallback) {
        this.key = key;
        this.fallback = fallback;
    }

    public String key() {
        return key;
    }

    public String variable() {
        return Settings.PREFIX + name();
    }

    public @Nullable String fallback() {
        return fallback;
    }
}
