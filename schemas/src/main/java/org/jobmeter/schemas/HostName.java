package org.jobmeter.schemas;

import java.util.Locale;
import java.util.regex.Pattern;

/** Matches host names across the spellings that schedulers and nodes use. */
public final class HostName {
    private static final Pattern ADDRESS = Pattern.compile("[0-9.]+|.*:.*");

    private HostName() {}

    /** The name in lower case without its domain or LSF's {@code @cluster}. An IP address stays whole. */
    public static String shortName(String host) {
        String name = before('@', host.strip().toLowerCase(Locale.ROOT));
        return ADDRESS.matcher(name).matches() ? name : before('.', name);
    }

    /** The Kafka key that brings a host's samples and holds to one partition. */
    public static String key(String cluster, String host) {
        return cluster + "/" + shortName(host);
    }

    private static String before(char mark, String text) {
        int at = text.indexOf(mark);
        return at < 0 ? text : text.substring(0, at);
    }
}
