package org.jobmeter.schemas;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.avro.SchemaNormalization;

/** Makes and reads the lists of live runs by which a lost finish event is noticed. */
public final class Censuses {
    private static final int RUNS_PER_PART = 20_000;

    private Censuses() {}

    public static List<Census> of(Collection<String> runIds) {
        int parts = runIds.size() / RUNS_PER_PART + 1;
        List<Census> censuses = IntStream.range(0, parts)
                .mapToObj(part -> new Census(part, parts, new ArrayList<>()))
                .toList();
        runIds.stream().map(Censuses::hash).forEach(hash -> censuses.get(Math.floorMod(hash, parts))
                .getRunHashes()
                .add(hash));
        return censuses;
    }

    /** Tells of a run id whether this part of the census covers it and does not list it. */
    public static Predicate<String> missingFrom(Census census) {
        Set<Long> live = new HashSet<>(census.getRunHashes());
        return runId -> {
            long hash = hash(runId);
            return Math.floorMod(hash, census.getParts()) == census.getPart() && !live.contains(hash);
        };
    }

    private static long hash(String runId) {
        return SchemaNormalization.fingerprint64(runId.getBytes(UTF_8));
    }
}
