package org.jobmeter.bridge;

import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Short patterns written where they are used, each compiled once. Compiling one for every line costs more than reading
 * the line. They are kept for good, so none may come from the input.
 */
public final class Patterns {
    private static final Map<String, Pattern> COMPILED = new ConcurrentHashMap<>();

    private Patterns() {}

    public static Matcher matcher(String text, String pattern) {
        return COMPILED.computeIfAbsent(pattern, Pattern::compile).matcher(text);
    }

    public static boolean matches(String text, String pattern) {
        return matcher(text, pattern).matches();
    }

    /** The text without the first match. */
    public static String without(String text, String pattern) {
        return matcher(text, pattern).replaceFirst("");
    }

    /** The first group of the first match. */
    public static Optional<String> first(String text, String pattern) {
        Matcher found = matcher(text, pattern);
        return found.find() ? Optional.of(found.group(1)) : Optional.empty();
    }
}
