package org.jobmeter.collector.job;

import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jobmeter.collector.job.ProcessStat.Ticks;

/**
 * The descendants of a job's root processes, which are its scheduler's and not counted themselves. A process stays a
 * member when its parent dies.
 *
 * <p>CPU time is the larger of two lower bounds. One adds what the members have used and reaped, and so sees children
 * that lived between two polls. The other adds what every process was last seen to have used, and so sees children
 * that nobody waited for.
 */
final class ProcessTree implements JobProbe {
    private static final long MICROS_PER_TICK = 10_000;

    private final Path proc;
    private final long instance;
    private final TreeMemory memory;
    private final Set<Integer> roots = new HashSet<>();
    /** Parents before children: a child reaped during a pass is then missed once, never counted twice. */
    private Map<Integer, ProcessStat> members = new LinkedHashMap<>();

    private Ticks reapedOutside;
    private Ticks departed = Ticks.NONE;
    private Ticks cpu = Ticks.NONE;

    ProcessTree(Path proc, long instance, Ticks reapedBefore) {
        this.proc = proc;
        this.instance = instance;
        memory = new TreeMemory(proc);
        reapedOutside = Ticks.NONE.minus(reapedBefore);
    }

    void addRoot(ProcessStat root) {
        roots.add(root.pid());
        add(root);
    }

    void add(ProcessStat process) {
        members.put(process.pid(), process);
    }

    boolean contains(int pid) {
        return members.containsKey(pid);
    }

    boolean hasRoot() {
        return !roots.isEmpty();
    }

    void update() {
        Map<Integer, ProcessStat> living = new LinkedHashMap<>();
        Set<Integer> reapedWithin = new HashSet<>();
        for (ProcessStat before : members.values()) {
            ProcessStat now = ProcessStat.read(proc, before.pid());
            if (now != null && now.startTicks() == before.startTicks()) {
                living.put(now.pid(), now);
                continue;
            }
            departed = departed.plus(own(before));
            if (living.containsKey(before.parent()) || reapedWithin.contains(before.parent())) {
                reapedWithin.add(before.pid());
            } else {
                reapedOutside = reapedOutside.plus(own(before)).plus(before.reaped());
            }
            roots.remove(before.pid());
        }
        members = living;
        Ticks own = living.values().stream().map(this::own).reduce(Ticks.NONE, Ticks::plus);
        Ticks reaped = living.values().stream().map(ProcessStat::reaped).reduce(reapedOutside, Ticks::plus);
        cpu = cpu.max(own.plus(reaped)).max(own.plus(departed));
    }

    private Ticks own(ProcessStat process) {
        return roots.contains(process.pid()) ? Ticks.NONE : process.own();
    }

    @Override
    public long instance() {
        return instance;
    }

    @Override
    public Consumption read() {
        TreeMemory.Bytes bytes = memory.read(pids());
        return new Consumption(
                cpu.total() * MICROS_PER_TICK,
                cpu.system() * MICROS_PER_TICK,
                bytes.now(),
                bytes.spike(),
                null,
                null,
                null,
                bytes.swap(),
                null);
    }

    @Override
    public Set<Integer> pids() {
        return members.values().stream()
                .filter(process -> !roots.contains(process.pid()) && !process.zombie())
                .map(ProcessStat::pid)
                .collect(Collectors.toSet());
    }

    @Override
    public Set<Integer> threads() {
        return pids().stream()
                .flatMap(pid -> KernelFiles.numbered(proc.resolve(pid + "/task")).stream())
                .collect(Collectors.toSet());
    }

    @Override
    public boolean concerns(Path directory) {
        return true;
    }
}
