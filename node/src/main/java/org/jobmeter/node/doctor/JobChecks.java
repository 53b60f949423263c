package org.jobmeter.node.doctor;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jobmeter.collector.job.Jobs;
import org.jobmeter.collector.job.KernelFiles;
import org.jobmeter.collector.job.NodePaths;
import org.jobmeter.node.Collecting;
import org.jobmeter.node.settings.Setting;
import org.jobmeter.node.settings.Settings;
import org.jobmeter.schemas.Failure;
import org.jobmeter.schemas.JobReading;

/** Whether the collector can find jobs, read them, and keep its spool. */
public record JobChecks(Settings settings, Path root) {
    /** The kernel gives its first PID namespace this number. */
    private static final String HOST_PID_NAMESPACE = "pid:[4026531836]";

    public List<Check> all() {
        return List.of(cgroups(), processes(), home());
    }

    private Check cgroups() {
        NodePaths paths = Collecting.paths(settings);
        Path top = paths.cgroups();
        boolean unified = Files.exists(top.resolve("cgroup.controllers"));
        boolean hasMemory = unified
                ? KernelFiles.text(top.resolve("cgroup.controllers")).contains("memory")
                : Files.isDirectory(top.resolve("memory"));
        try (Jobs jobs = Jobs.ofSchedulers(paths)) {
            jobs.pollAll(0);
            List<JobReading> running = jobs.take();
            String found = "version " + (unified ? 2 : 1) + " at " + top + ", jobs now: " + running.size();
            if (!jobs.strangeDirectories().isEmpty()) {
                return Check.problem(
                        "cgroups",
                        found + "; not known as a job: "
                                + jobs.strangeDirectories().get(0),
                        "On Slurm 26.05 or later, set CgroupJobIdPaths=yes in cgroup.conf.");
            }
            if (!jobs.usesCgroups()) {
                return Check.warning(
                        "cgroups",
                        found + "; no scheduler keeps CPU cgroups there, so jobs are followed by their processes",
                        "On a compute node: JobAcctGatherType=jobacct_gather/cgroup for Slurm, LSF_LINUX_CGROUP_ACCT=Y for LSF.");
            }
            return hasMemory && running.stream().allMatch(job -> job.getMemoryPeakBytes() != null)
                    ? Check.ok("cgroups", found)
                    : Check.problem(
                            "cgroups",
                            found + "; jobs have no memory controller",
                            "Have the scheduler account for memory, and boot without cgroup_disable=memory.");
        }
    }

    private Check processes() {
        Path proc = root.resolve("proc");
        try {
            if (!Files.readSymbolicLink(proc.resolve("self/ns/pid")).toString().equals(HOST_PID_NAMESPACE)) {
                return Check.warning(
                        "permissions",
                        "this is not the host's PID namespace, so processes on GPUs may not be matched to jobs",
                        "Run the collector on the host, or in a container with --pid=host.");
            }
        } catch (IOException e) {
            return Check.problem("permissions", Failure.describe(e), "Mount /proc.");
        }
        return KernelFiles.text(proc.resolve("1/smaps_rollup")).isEmpty()
                ? Check.warning(
                        "permissions",
                        "this user cannot examine other users' processes",
                        "Give the collector CAP_SYS_PTRACE, as the packages' unit does.")
                : Check.ok("permissions", "other users' processes can be examined");
    }

    private Check home() {
        Path existing = settings.home();
        while (existing.getParent() != null && !Files.exists(existing)) {
            existing = existing.getParent();
        }
        long freeMegabytes = existing.toFile().getUsableSpace() >> 20;
        String found = settings.home() + ", with " + freeMegabytes + " MiB free";
        if (!Files.isWritable(existing)) {
            return Check.problem(
                    "home", "no permission to write in " + existing, "Set `home` to a directory of this user's.");
        }
        return freeMegabytes < settings.count(Setting.COLLECT_SPOOL_MEGABYTES)
                ? Check.warning("home", found, "Make room for the spool, or lower collect.spool-megabytes.")
                : Check.ok("home", found);
    }
}
