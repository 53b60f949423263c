package org.jobmeter.collector.job;

import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A job in the unified hierarchy. */
final class CgroupV2 extends Cgroup {
    private final File cpuStat;
    private final File cpuPressure;
    private final File memoryPeak;
    private final File memoryStat;
    private final File memoryEvents;
    private final File swap;

    CgroupV2(Path name, Path directory, long inode) {
        super(name, List.of(directory), inode);
        cpuStat = directory.resolve("cpu.stat").toFile();
        cpuPressure = directory.resolve("cpu.pressure").toFile();
        memoryPeak = directory.resolve("memory.peak").toFile();
        memoryStat = directory.resolve("memory.stat").toFile();
        memoryEvents = directory.resolve("memory.events").toFile();
        swap = directory.resolve("memory.swap.current").toFile();
    }

    @Override
    public Consumption read() {
        String cpu = KernelFiles.text(cpuStat);
        return usage(
                KernelFiles.value(cpu, "usage_usec"),
                KernelFiles.value(cpu, "system_usec"),
                memory(),
                KernelFiles.value(KernelFiles.text(memoryEvents), "oom_kill"),
                pressureMicros());
    }

    @Override
    public Set<Integer> threads() {
        return members("cgroup.threads");
    }

    /** The first line is like {@code some avg10=0.00 avg60=0.00 avg300=0.00 total=123}. It can need psi=1 at boot. */
    private @Nullable Long pressureMicros() {
        String pressure = KernelFiles.text(cpuPressure);
        int total = pressure.indexOf("total=");
        return total < 0 ? null : KernelFiles.numberAt(pressure, total + "total=".length());
    }

    private @Nullable Memory memory() {
        Long peak = KernelFiles.number(memoryPeak);
        String stat = KernelFiles.text(memoryStat);
        Long anonymous = KernelFiles.value(stat, "anon");
        if (anonymous == null) {
            return null;
        }
        long shared = KernelFiles.valueOrZero(stat, "shmem");
        long cache = KernelFiles.valueOrZero(stat, "file");
        return new Memory(
                anonymous + shared,
                anonymous + cache + KernelFiles.valueOrZero(stat, "kernel"),
                peak,
                Memory.faulted(
                        KernelFiles.valueOrZero(stat, "pgfault"), KernelFiles.valueOrZero(stat, "thp_fault_alloc")),
                Math.max(0, cache - shared),
                KernelFiles.number(swap));
    }
}
