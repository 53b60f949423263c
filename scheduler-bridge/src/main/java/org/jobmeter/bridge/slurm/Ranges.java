package org.jobmeter.bridge.slurm;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jobmeter.schemas.Failure;

/** Slurm's short forms for lists of numbers and of hosts. */
final class Ranges {
    /** Slurm's own limit on the size of an array. */
    static final int MOST_ELEMENTS = 4_000_001;

    /** Of hosts, or of the CPUs or GPUs of one. */
    static final int MOST_HOSTS = 200_000;

    private static final int LONGEST_NAME = 255;
    private static final Pattern RANGE = Pattern.compile("(\\d{1,9})(?:-(\\d{1,9})(?::([1-9]\\d{0,8}))?)?");
    private static final Pattern HOST = Pattern.compile("(?:[^,\\[\\]]++|\\[[^\\[\\]]*+])++");

    private Ranges() {}

    /** Expands {@code 1-3,07-11:2}, keeping leading zeros. All of it is checked before any is expanded. */
    static Stream<String> numbers(String ranges, int most) {
        List<Supplier<Stream<String>>> parts = new ArrayList<>();
        long members = 0;
        for (String part : ranges.split(",", -1)) {
            Matcher range = RANGE.matcher(part);
            if (!range.matches()) {
                throw new Failure("'" + part + "' is not a number or a range");
            }
            int first = Integer.parseInt(range.group(1));
            int last = Integer.parseInt(requireNonNullElse(range.group(2), range.group(1)));
            int step = Integer.parseInt(requireNonNullElse(range.group(3), "1"));
            int width = range.group(1).length();
            members += (last - first) / step + 1L;
            if (last < first || members > most) {
                throw new Failure("the range " + part + " runs backwards, or makes for over " + most + " members");
            }
            parts.add(() -> IntStream.iterate(first, number -> number <= last, number -> number + step)
                    .mapToObj(Integer::toString)
                    .map(digits -> "0".repeat(Math.max(0, width - digits.length())) + digits));
        }
        return parts.stream().flatMap(Supplier::get);
    }

    /** Expands {@code gpu[01-02,7],rack[1-2]n[1-4]}. */
    static List<String> hosts(String list) {
        List<String> patterns =
                HOST.matcher(list).results().map(MatchResult::group).toList();
        if (!String.join(",", patterns).equals(list)) {
            throw new Failure("'" + list + "' is not a list of hosts");
        }
        List<String> hosts = new ArrayList<>();
        patterns.forEach(pattern -> hosts.addAll(expand(pattern, MOST_HOSTS - hosts.size())));
        return hosts.stream().distinct().toList();
    }

    private static List<String> expand(String pattern, int most) {
        List<String> names = List.of("");
        String[] parts = pattern.split("[\\[\\]]", -1);
        for (int i = 0; i < parts.length; i++) {
            List<String> endings = i % 2 == 0
                    ? List.of(parts[i])
                    : numbers(parts[i], MOST_HOSTS).toList();
            if ((long) names.size() * endings.size() > most
                    || names.get(0).length() + endings.get(0).length() > LONGEST_NAME) {
                throw new Failure("a list stands for over " + MOST_HOSTS + " hosts, or for a name of over "
                        + LONGEST_NAME + " characters");
            }
            names = names.stream()
                    .flatMap(name -> endings.stream().map(name::concat))
                    .toList();
        }
        return names;
    }
}
