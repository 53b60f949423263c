package org.jobmeter.bridge;

import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What reading a scheduler's records has to say: each damaged one by its place, and counts of what was passed over. */
public final class Remarks {
    private static final Logger LOG = LoggerFactory.getLogger(Remarks.class);
    private static final int NAMED = 100;

    private final Map<String, Long> counts = new TreeMap<>();
    private final Set<String> told = new HashSet<>();

    public void damaged(String place, String reason) {
        long count = counts.merge("damaged records", 1L, Long::sum);
        if (count <= NAMED || Long.bitCount(count) == 1) {
            LOG.warn("{}: {}", place, reason);
        }
    }

    public void count(String what) {
        counts.merge(what, 1L, Long::sum);
    }

    /** Says something once. */
    public void note(String text) {
        if (told.size() < NAMED && told.add(text)) {
            LOG.info(text);
        }
    }

    public Map<String, Long> counts() {
        return Map.copyOf(counts);
    }
}
