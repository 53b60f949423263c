package org.jobmeter.collector.job;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** LSF's jobs: by their cgroups, or by the processes under each job's res where LSF keeps no CPU cgroups. */
final class LsfJobs extends JobSource {
    /** The job id with any array index, a number, and the time when the cgroup was made. */
    private static final Pattern JOB = Pattern.compile("job\\.(\\d+(?:\\[\\d+])?)\\.\\d+\\.(\\d{1,18})");
    /** res is given the job's script, which is named by submit time, job id and array index. */
    private static final Pattern JOB_FILE = Pattern.compile("/\\d{9,}\\.(\\d+)(?:\\.(\\d+))?\0$");

    private final NodePaths paths;
    private final ProcessTrees trees;
    private boolean hasCgroups;

    LsfJobs(NodePaths paths) {
        this.paths = paths;
        trees = new ProcessTrees(paths.proc(), Set.of("sbatchd", "res")::contains, this::jobOfRes);
    }

    @Override
    Map<String, JobProbe> discover(Watch watch) {
        // LSF leaves empty cgroups behind, so the newest of a job's is the one in use.
        Map<String, Long> newest = new HashMap<>();
        Map<String, JobProbe> jobs = new HashMap<>();
        for (Path hierarchy : List.of(paths.cgroups(), paths.cgroups().resolve("cpuacct"))) {
            for (Path lsf : watch.children(hierarchy, "lsf"::equals)) {
                hasCgroups = true;
                for (Path cluster : watch.children(lsf, name -> true)) {
                    for (Path job : watch.children(cluster, JOB.asMatchPredicate())) {
                        MatchResult name = JOB.matcher(job.toFile().getName())
                                .results()
                                .findFirst()
                                .orElseThrow();
                        long made = Long.parseLong(name.group(2));
                        if (newest.merge(name.group(1), made, Math::max) == made) {
                            Cgroup.at(job, paths, watch).ifPresent(cgroup -> jobs.put(name.group(1), cgroup));
                        }
                    }
                }
            }
        }
        return hasCgroups ? jobs : Map.copyOf(trees.scan());
    }

    @Override
    boolean usesCgroups() {
        return hasCgroups;
    }

    @Override
    boolean needsPolling() {
        return !hasCgroups && trees.isInUse();
    }

    /** Anybody can name a process res, so only one that root's sbatchd has started is believed. */
    private Optional<String> jobOfRes(int pid) {
        ProcessStat res = ProcessStat.read(paths.proc(), pid);
        ProcessStat parent = res == null ? null : ProcessStat.read(paths.proc(), res.parent());
        Matcher file = JOB_FILE.matcher(KernelFiles.text(paths.proc().resolve(pid + "/cmdline")));
        boolean genuine = parent != null
                && parent.name().equals("sbatchd")
                && Objects.equals(
                        0L,
                        KernelFiles.value(KernelFiles.text(paths.proc().resolve(parent.pid() + "/status")), "Uid:"));
        return genuine && file.find()
                ? Optional.of(file.group(1) + (file.group(2) == null ? "" : "[" + file.group(2) + "]"))
                : Optional.empty();
    }
}
