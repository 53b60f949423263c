package org.jobmeter.collector.job;

import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A job in the unified hierarchy. */
final class CgroupV2 extends Cgroup {
    private final Path directory;

    CgroupV2(Path name, Path directory, long inode) {
        super(name, List.of(directory), inode);
        this.directory = directory;
    }

    @Override
    public Consumption read() {
        String cpu = KernelFiles.text(directory.resolve("cpu.stat"));
        return usage(
                KernelFiles.value(cpu, "usage_usec"),
                KernelFiles.value(cpu, "system_usec"),
                memory(),
                KernelFiles.value(KernelFiles.text(directory.resolve("memory.events")), "oom_kill"),
                pressureMicros());
    }

    @Override
    public Set<Integer> threads() {
        return members("cgroup.threads");
    }

    /** The first line is like {@code some avg10=0.00 avg60=0.00 avg300=0.00 total=123}. It can need psi=1 at boot. */
    private @Nullable Long pressureMicros() {
        String pressure = KernelFiles.text(directory.resolve("cpu.pressure"));
        int total = pressure.indexOf("total=");
        return total < 0 ? null : KernelFiles.numberAt(pressure, total + "total=".length());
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
                        KernelFiles.valueOrZero(stat, "pgfault"), KernelFiles.valueOrZero(stat, "thp_fault_alloc")),
                Math.max(0, KernelFiles.valueOrZero(stat, "file") - KernelFiles.valueOrZero(stat, "shmem")),
                KernelFiles.number(directory.resolve("memory.swap.current")));
    }
}
