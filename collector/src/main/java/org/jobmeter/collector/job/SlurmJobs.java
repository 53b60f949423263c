package org.jobmeter.collector.job;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Slurm's jobs: by their cgroups, or by the processes under slurmstepd where Slurm keeps no CPU cgroups. */
final class SlurmJobs extends JobSource {
    private static final Pattern JOB = Pattern.compile("job_\\d+");
    /** From Slurm 26.05 on. It names a run, and does not hold the job id. */
    private static final Pattern SLUID = Pattern.compile("s[0-9A-HJKMNP-TV-Z]{13}");

    private static final Pattern STEP_DAEMON = Pattern.compile("slurmstepd: \\[(\\d+)\\.");

    private static final Logger LOG = LoggerFactory.getLogger(SlurmJobs.class);

    private final NodePaths paths;
    private final ProcessTrees trees;
    private final Map<Path, String> jobBySluid = new HashMap<>();
    private final Set<Path> strange = new HashSet<>();
    private boolean hasCgroups;

    /** A cgroup named by SLUID has no step daemon in it yet. */
    private boolean awaitsTitle;

    SlurmJobs(NodePaths paths) {
        this.paths = paths;
        trees = new ProcessTrees(paths.proc(), name -> name.startsWith("slurm"), this::jobOfStepDaemon);
    }

    @Override
    Map<String, JobProbe> discover(Watch watch) {
        Map<String, JobProbe> jobs = new HashMap<>();
        discoverV1(watch, jobs);
        discoverV2(watch, jobs);
        if (hasCgroups) {
            return jobs;
        }
        watch.add(paths.slurmdSpool()); // Each step keeps a socket there while it lives.
        return Map.copyOf(trees.scan());
    }

    @Override
    boolean usesCgroups() {
        return hasCgroups;
    }

    @Override
    List<Path> strangeDirectories() {
        return List.copyOf(strange);
    }

    @Override
    boolean needsPolling() {
        return hasCgroups ? awaitsTitle : trees.isInUse();
    }

    private void discoverV1(Watch watch, Map<String, JobProbe> jobs) {
        Path controller = paths.cgroups().resolve("cpuacct");
        for (Path slurm : watch.children(controller, name -> name.equals("slurm") || name.startsWith("slurm_"))) {
            hasCgroups = true;
            for (Path user : watch.children(slurm, name -> name.startsWith("uid_"))) {
                for (Path job : watch.children(user, JOB.asMatchPredicate())) {
                    Cgroup.at(job, paths, watch).ifPresent(cgroup -> jobs.put(number(job), cgroup));
                }
            }
        }
    }

    private void discoverV2(Watch watch, Map<String, JobProbe> jobs) {
        jobBySluid.keySet().removeIf(Files::notExists);
        awaitsTitle = false;
        for (Path slice : watch.children(paths.cgroups(), name -> name.endsWith(".slice"))) {
            for (Path scope : watch.children(slice, name -> name.endsWith("slurmstepd.scope"))) {
                hasCgroups = true;
                for (Path job : watch.children(scope, name -> !name.contains(".") && !name.equals("system"))) {
                    String name = job.toFile().getName();
                    if (!JOB.matcher(name).matches() && !SLUID.matcher(name).matches()) {
                        if (strange.isEmpty() && strange.add(job)) {
                            LOG.warn("{} is not named as a job of any Slurm that is known, and is not measured.", job);
                        }
                        continue;
                    }
                    Cgroup.at(job, paths, watch).ifPresent(cgroup -> jobId(job, cgroup)
                            .ifPresentOrElse(id -> jobs.put(id, cgroup), () -> awaitsTitle = true));
                }
            }
        }
    }

    private Optional<String> jobId(Path directory, Cgroup cgroup) {
        if (JOB.matcher(directory.toFile().getName()).matches()) {
            return Optional.of(number(directory));
        }
        return Optional.ofNullable(jobBySluid.computeIfAbsent(directory, unused -> cgroup.pids().stream()
                .sorted(Comparator.comparingLong(this::startTicks))
                .flatMap(pid -> jobOfStepDaemon(pid).stream())
                .findFirst()
                .orElse(null)));
    }

    /** The step daemon is older than anything that the job has started, such as a sudo with its title. */
    private long startTicks(int pid) {
        ProcessStat stat = ProcessStat.read(paths.proc(), pid);
        return stat == null ? Long.MAX_VALUE : stat.startTicks();
    }

    /** Any process can take slurmstepd's title, so only one that runs as root is believed. */
    private Optional<String> jobOfStepDaemon(int pid) {
        Path process = paths.proc().resolve(Integer.toString(pid));
        Matcher title = STEP_DAEMON.matcher(KernelFiles.text(process.resolve("cmdline")));
        return title.lookingAt()
                        && Objects.equals(0L, KernelFiles.value(KernelFiles.text(process.resolve("status")), "Uid:"))
                ? Optional.of(title.group(1))
                : Optional.empty();
    }

    private static String number(Path job) {
        return job.toFile().getName().substring("job_".length());
    }
}
