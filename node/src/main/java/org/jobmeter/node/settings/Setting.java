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
    DATABASE_URL("database.url", null),
    DATABASE_USER("database.user", null),
    DATABASE_PASSWORD("database.password", null),
    TOPICS_PARTITIONS("topics.partitions", "12"),
    COLLECT_INTERVAL("collect.interval", "10s"),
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
