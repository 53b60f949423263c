package org.jobmeter.collector.job;

import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A job in the unified hierarchy. */
final class CgroupV2 extends Cgroup {
    private final Path directory;

    CgroupV2(Path directory, long inode) {
        super(List.of(directory), inode);
        this.directory = directory;
    }

    @Override
    public Consumption read() {
        String cpu = KernelFiles.text(directory.resolve("cpu.stat"));
        return usage(
                KernelFiles.value(cpu, "usage_usec"),
                KernelFiles.value(cpu, "system_usec"),
                memory(),
                KernelFiles.value(KernelFiles.text(directory.resolve("memory.events")), "oom_kill"));
    }

    private @Nullable Memory memory() {
        Long peak = KernelFiles.number(directory.resolve("memory.peak"));
        String stat = KernelFiles.text(directory.resolve("memory.stat"));
        Long anonymous = KernelFiles.value(stat, "anon");
        if (anonymous == null) {
            return null;
        }
        return new Memory(
                anonymous + KernelFiles.valueOrZero(stat, "shmem"),
                anonymous + KernelFiles.valueOrZero(stat, "file") + KernelFiles.valueOrZero(stat, "kernel"),
                peak,
                Memory.faulted(
                        KernelFiles.valueOrZero(stat, "pgfault"), KernelFiles.valueOrZero(stat, "thp_fault_alloc")));
    }
}
