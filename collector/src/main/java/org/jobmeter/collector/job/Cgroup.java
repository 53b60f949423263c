package org.jobmeter.collector.job;

import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A job's cgroup. Its own files hold the totals of all its steps, so levels are never added up. */
abstract class Cgroup implements JobProbe {
    /** Step, user and task under Slurm. A job with a delegated cgroup could nest without end. */
    private static final int DEPTH = 3;

    /** The most cgroups of a job that are looked at on one level: more than a node has tasks. */
    private static final int WIDTH = 1024;

    /** Their files are most of a cgroup's entries, and need not be asked whether they are directories. */
    private static final Set<String> CONTROLLERS =
            Set.of("cgroup", "cpu", "cpuacct", "cpuset", "memory", "io", "pids", "hugetlb");

    private static final long PAGE_BYTES = 4096;
    private static final long HUGE_PAGE_BYTES = 2 << 20;

    /**
     * The memory controller's figures.
     *
     * @param faultedBytes the most that page faults can have added to the memory without cache, ever
     * @param fileBytes the page cache, which the kernel can take back
     */
    record Memory(
            long withoutCacheBytes,
            long withCacheBytes,
            @Nullable Long withCachePeakBytes,
            long faultedBytes,
            long fileBytes,
            @Nullable Long swapBytes) {
        static long faulted(long pageFaults, long hugePageFaults) {
            return pageFaults * PAGE_BYTES + hugePageFaults * HUGE_PAGE_BYTES;
        }

        long cacheBytes() {
            return Math.max(0, withCacheBytes - withoutCacheBytes);
        }
    }

    private final List<Path> directories;
    private final long inode;

    /** As /proc names it. */
    private final String name;

    private @Nullable Memory previous;

    Cgroup(Path name, List<Path> directories, long inode) {
        this.name = "/" + name;
        this.directories = directories;
        this.inode = inode;
    }

    @Override
    public long instance() {
        return inode;
    }

    @Override
    public boolean concerns(Path directory) {
        return directories.stream().anyMatch(directory::startsWith);
    }

    @Override
    public Set<Integer> pids() {
        return members("cgroup.procs");
    }

    @Override
    public boolean encloses(String memberships) {
        return memberships.lines().anyMatch(line -> (line.substring(line.indexOf(':', line.indexOf(':') + 1) + 1) + "/")
                .startsWith(name + "/"));
    }

    /** The ids that a file lists, at every level. */
    Set<Integer> members(String file) {
        Set<Integer> ids = new HashSet<>();
        directories.forEach(top -> walk(top, DEPTH, directory -> KernelFiles.text(directory.resolve(file))
                .lines()
                .forEach(id -> ids.add(Integer.valueOf(id)))));
        return ids;
    }

    /**
     * The cgroup in a directory of the cpuacct or the unified hierarchy, unless it has gone. Its children are watched
     * too: Slurm removes a task's cgroup some milliseconds before the job's, which is the last chance to read its totals.
     */
    static Optional<Cgroup> at(Path directory, NodePaths paths, Watch watch) {
        Long found = KernelFiles.inode(directory);
        if (found != null) {
            watch.addTree(directory, found, visitor -> walk(directory, DEPTH - 1, visitor));
        }
        Path controller = paths.cgroups().resolve("cpuacct");
        boolean v1 = directory.startsWith(controller);
        Path name = (v1 ? controller : paths.cgroups()).relativize(directory);
        return Optional.ofNullable(found)
                .map(inode -> v1
                        ? new CgroupV1(
                                name,
                                directory,
                                paths.cgroups().resolve("memory").resolve(name),
                                inode)
                        : new CgroupV2(name, directory, inode));
    }

    private static void walk(Path directory, int depth, Consumer<Path> visitor) {
        List<Path> level = List.of(directory);
        for (int below = depth; below >= 0; below--) {
            level.forEach(visitor);
            level = below == 0
                    ? List.of()
                    : level.stream()
                            .flatMap(parent -> KernelFiles.directories(parent, child -> !isControlFile(child)).stream())
                            .limit(WIDTH)
                            .toList();
        }
    }

    private static boolean isControlFile(String name) {
        int dot = name.indexOf('.');
        return dot > 0 && CONTROLLERS.contains(name.substring(0, dot));
    }

    Consumption usage(
            @Nullable Long cpuMicros,
            @Nullable Long systemMicros,
            @Nullable Memory memory,
            @Nullable Long oomKills,
            @Nullable Long pressureMicros) {
        if (memory == null) {
            return new Consumption(cpuMicros, systemMicros, null, 0, null, oomKills, null, null, pressureMicros);
        }
        long spike = previous == null ? 0 : spike(previous, memory);
        previous = memory;
        return new Consumption(
                cpuMicros,
                systemMicros,
                memory.withoutCacheBytes(),
                spike,
                memory.withCachePeakBytes(),
                oomKills,
                memory.fileBytes(),
                memory.swapBytes(),
                pressureMicros);
    }

    /**
     * The kernel keeps a peak only with cache. When that rose between two polls, what cache does not explain was the
     * job's own, as far as its page faults allow: a file that was written and removed meanwhile makes none.
     */
    private static long spike(Memory before, Memory now) {
        Long peak = now.withCachePeakBytes();
        if (peak == null || peak.equals(before.withCachePeakBytes())) {
            return 0;
        }
        return Math.min(
                peak - Math.max(before.cacheBytes(), now.cacheBytes()),
                before.withoutCacheBytes() + now.faultedBytes() - before.faultedBytes());
    }
}
