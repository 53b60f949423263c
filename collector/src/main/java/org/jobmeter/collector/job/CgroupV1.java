package org.jobmeter.collector.job;

import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A job in the cpuacct and memory hierarchies. */
final class CgroupV1 extends Cgroup {
    private static final long MICROS_PER_TICK = 10_000;

    private final Path cpu;
    private final Path memory;

    CgroupV1(Path name, Path cpu, Path memory, long inode) {
        super(name, List.of(cpu, memory), inode);
        this.cpu = cpu;
        this.memory = memory;
    }

    @Override
    public Consumption read() {
        Long nanos = KernelFiles.number(cpu.resolve("cpuacct.usage"));
        Memory figures = memory();
        Long systemTicks = KernelFiles.value(KernelFiles.text(cpu.resolve("cpuacct.stat")), "system");
        return usage(
                nanos == null ? null : nanos / 1000,
                systemTicks == null ? null : systemTicks * MICROS_PER_TICK,
                figures,
                KernelFiles.value(KernelFiles.text(memory.resolve("memory.oom_control")), "oom_kill"),
                null);
    }

    @Override
    public Set<Integer> threads() {
        return members("tasks");
    }

    private @Nullable Memory memory() {
        Long peak = KernelFiles.number(memory.resolve("memory.max_usage_in_bytes"));
        String stat = KernelFiles.text(memory.resolve("memory.stat"));
        Long anonymous = KernelFiles.value(stat, "total_rss");
        if (anonymous == null) {
            return null;
        }
        return new Memory(
                anonymous + KernelFiles.valueOrZero(stat, "total_shmem"),
                anonymous + KernelFiles.valueOrZero(stat, "total_cache"),
                peak,
                Memory.faulted(KernelFiles.valueOrZero(stat, "total_pgfault"), 0),
                Math.max(
                        0, KernelFiles.valueOrZero(stat, "total_cache") - KernelFiles.valueOrZero(stat, "total_shmem")),
                KernelFiles.value(stat, "total_swap"));
    }
}
