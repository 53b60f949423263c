package org.jobmeter.collector.job;

import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A job in the cpuacct and memory hierarchies. */
final class CgroupV1 extends Cgroup {
    private static final long MICROS_PER_TICK = 10_000;

    private final File cpuUsage;
    private final File cpuStat;
    private final File memoryPeak;
    private final File memoryStat;
    private final File oomControl;

    CgroupV1(Path name, Path cpu, Path memory, long inode) {
        super(name, List.of(cpu, memory), inode);
        cpuUsage = cpu.resolve("cpuacct.usage").toFile();
        cpuStat = cpu.resolve("cpuacct.stat").toFile();
        memoryPeak = memory.resolve("memory.max_usage_in_bytes").toFile();
        memoryStat = memory.resolve("memory.stat").toFile();
        oomControl = memory.resolve("memory.oom_control").toFile();
    }

    @Override
    public Consumption read() {
        Long nanos = KernelFiles.number(cpuUsage);
        Memory figures = memory();
        Long systemTicks = KernelFiles.value(KernelFiles.text(cpuStat), "system");
        return usage(
                nanos == null ? null : nanos / 1000,
                systemTicks == null ? null : systemTicks * MICROS_PER_TICK,
                figures,
                KernelFiles.value(KernelFiles.text(oomControl), "oom_kill"),
                null);
    }

    @Override
    public Set<Integer> threads() {
        return members("tasks");
    }

    private @Nullable Memory memory() {
        Long peak = KernelFiles.number(memoryPeak);
        String stat = KernelFiles.text(memoryStat);
        Long anonymous = KernelFiles.value(stat, "total_rss");
        if (anonymous == null) {
            return null;
        }
        long shared = KernelFiles.valueOrZero(stat, "total_shmem");
        long cache = KernelFiles.valueOrZero(stat, "total_cache");
        return new Memory(
                anonymous + shared,
                anonymous + cache,
                peak,
                Memory.faulted(KernelFiles.valueOrZero(stat, "total_pgfault"), 0),
                Math.max(0, cache - shared),
                KernelFiles.value(stat, "total_swap"));
    }
}
