package org.jobmeter.collector.job;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.Predicate;

/** Sorts processes into the trees of their jobs. Only new processes and the jobs' own are read at each scan. */
final class ProcessTrees {
    private final Path proc;
    private final Predicate<String> mayBecomeRoot;
    private final IntFunction<Optional<String>> jobOfRoot;
    private boolean daemonSeen;
    private final Set<Integer> unrelated = new HashSet<>();
    private final Map<String, ProcessTree> trees = new HashMap<>();

    /**
     * Finds the roots of trees by two tests.
     *
     * @param mayBecomeRoot tells by a process's name whether to ask, now and at later scans, if it is a job's root
     * @param jobOfRoot the job whose processes descend from this one
     */
    ProcessTrees(Path proc, Predicate<String> mayBecomeRoot, IntFunction<Optional<String>> jobOfRoot) {
        this.proc = proc;
        this.mayBecomeRoot = mayBecomeRoot;
        this.jobOfRoot = jobOfRoot;
    }

    /** Starts a tree at a process that is already there, leaving out what its past children used. */
    void plant(String nodeJobId, int pid) {
        ProcessStat root = requireNonNull(ProcessStat.read(proc, pid));
        ProcessTree tree = new ProcessTree(proc, root.startTicks(), root.reaped());
        tree.addRoot(root);
        trees.put(nodeJobId, tree);
    }

    Map<String, ProcessTree> scan() {
        Set<Integer> present = KernelFiles.numbered(proc);
        unrelated.retainAll(present);
        present.removeAll(unrelated);
        trees.values().forEach(tree -> present.removeIf(tree::contains));
        List<ProcessStat> fresh = new ArrayList<>();
        present.forEach(pid -> Optional.ofNullable(ProcessStat.read(proc, pid)).ifPresent(fresh::add));
        fresh.sort(Comparator.comparingLong(ProcessStat::startTicks).thenComparingInt(ProcessStat::pid));
        int unsorted;
        do { // Again, since a child can sort before its parent where pids wrap.
            unsorted = fresh.size();
            fresh.removeIf(this::join);
        } while (fresh.size() < unsorted);
        fresh.stream().filter(stat -> !mayBecomeRoot.test(stat.name())).forEach(stat -> unrelated.add(stat.pid()));
        daemonSeen = fresh.stream().anyMatch(stat -> mayBecomeRoot.test(stat.name()));
        trees.values().forEach(ProcessTree::update);
        trees.values().removeIf(tree -> !tree.hasRoot());
        return Map.copyOf(trees);
    }

    /** Whether the last scan found a job, or a daemon that may start one. */
    boolean isInUse() {
        return daemonSeen || !trees.isEmpty();
    }

    private boolean join(ProcessStat process) {
        for (ProcessTree tree : trees.values()) {
            if (tree.contains(process.parent())) {
                tree.add(process);
                return true;
            }
        }
        Optional<String> job = mayBecomeRoot.test(process.name()) ? jobOfRoot.apply(process.pid()) : Optional.empty();
        job.ifPresent(id -> trees.computeIfAbsent(
                        id, unused -> new ProcessTree(proc, process.startTicks(), ProcessStat.Ticks.NONE))
                .addRoot(process));
        return job.isPresent();
    }
}
