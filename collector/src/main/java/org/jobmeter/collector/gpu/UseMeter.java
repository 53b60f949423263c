package org.jobmeter.collector.gpu;

import static java.util.Objects.requireNonNullElse;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import org.jobmeter.schemas.GpuUse;
import org.jspecify.annotations.Nullable;

/** Folds the polls of one GPU's processes into what each job did there since the last reading. */
final class UseMeter {
    private record User(
            @Nullable String nodeJobId, @Nullable Integer gpuInstanceId) {}

    private final Map<User, GpuUse> uses = new LinkedHashMap<>();
    private final Map<User, Double> percentMs = new HashMap<>();
    /** Remembered, so that a process which has just left its job is still known as the job's. */
    private Map<Integer, User> userByPid = new HashMap<>();

    private boolean listed;
    private long activityMs;
    private long changedMs;

    void add(
            List<Processes.Running> running,
            @Nullable Map<Integer, Double> activity,
            long sinceLastPollMs,
            IntFunction<Optional<String>> jobOfPid) {
        listed = true;
        Map<Integer, User> known = new HashMap<>();
        Map<User, Long> memory = new HashMap<>();
        for (Processes.Running process : running) {
            User user = userByPid.get(process.pid());
            if (user == null) {
                user = new User(jobOfPid.apply(process.pid()).orElse(null), process.gpuInstanceId());
            }
            known.put(process.pid(), user);
            use(user);
            if (process.memoryBytes() != null) {
                memory.merge(user, process.memoryBytes(), Long::sum);
            }
        }
        memory.forEach((user, bytes) -> use(user)
                .setMemoryBytes(Math.max(bytes, requireNonNullElse(use(user).getMemoryBytes(), 0L))));
        if (activity != null) {
            long weight = Math.max(1, sinceLastPollMs);
            activityMs += weight;
            activity.forEach((pid, percent) -> {
                User user = known.getOrDefault(pid, userByPid.get(pid));
                if (user != null) {
                    use(user);
                    percentMs.merge(user, percent * weight, Double::sum);
                }
            });
        }
        if (!known.equals(userByPid) && !Set.copyOf(known.values()).equals(Set.copyOf(userByPid.values()))) {
            changedMs = System.currentTimeMillis();
        }
        userByPid = known;
    }

    /** When a job last came to the GPU or left it. */
    long changedMs() {
        return changedMs;
    }

    @Nullable
    List<GpuUse> take() {
        if (activityMs > 0) {
            uses.forEach((user, use) ->
                    use.setUtilization((float) Math.min(100, percentMs.getOrDefault(user, 0.0) / activityMs)));
        }
        List<GpuUse> taken = listed ? List.copyOf(uses.values()) : null;
        uses.clear();
        percentMs.clear();
        listed = false;
        activityMs = 0;
        return taken;
    }

    private GpuUse use(User user) {
        return uses.computeIfAbsent(user, unused -> new GpuUse(user.nodeJobId(), user.gpuInstanceId(), null, null));
    }
}
