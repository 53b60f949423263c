package org.jobmeter.bridge.slurm;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jobmeter.schemas.Failure;

/** Slurm's short forms for lists of numbers and of hosts. */
final class Ranges {
    /** Slurm's own limit on the size of an array, and far above any list of hosts. */
    private static final int MOST = 4_000_001;

    private static final Pattern RANGE = Pattern.compile("(\\d{1,9})(?:-(\\d{1,9})(?::([1-9]\\d{0,8}))?)?");
    private static final Pattern HOST = Pattern.compile("(?:[^,\\[\\]]++|\\[[^\\[\\]]*+])++");

    private Ranges() {}

    /** Expands {@code 1-3,07-11:2}, keeping leading zeros. */
    static List<String> numbers(String ranges) {
        List<String> numbers = new ArrayList<>();
        for (String part : ranges.split(",", -1)) {
            Matcher range = RANGE.matcher(part);
            if (!range.matches()) {
                throw new Failure("'" + part + "' is not a number or a range");
            }
            int first = Integer.parseInt(range.group(1));
            int last = Integer.parseInt(requireNonNullElse(range.group(2), range.group(1)));
            int step = Integer.parseInt(requireNonNullElse(range.group(3), "1"));
            if (last < first || numbers.size() + (last - first) / step >= MOST) {
                throw new Failure("the range " + part + " runs backwards or has over " + MOST + " members");
            }
            for (int number = first; number <= last; number += step) {
                String digits = Integer.toString(number);
                numbers.add("0".repeat(Math.max(0, range.group(1).length() - digits.length())) + digits);
            }
        }
        return numbers;
    }

    /** Expands {@code gpu[01-02,7],rack[1-2]n[1-4]}. */
    static List<String> hosts(String list) {
        List<String> patterns =
                HOST.matcher(list).results().map(MatchResult::group).toList();
        if (!String.join(",", patterns).equals(list)) {
            throw new Failure("'" + list + "' is not a list of hosts");
        }
        return patterns.stream()
                .flatMap(pattern -> expand(pattern).stream())
                .distinct()
                .toList();
    }

    private static List<String> expand(String pattern) {
        List<String> names = List.of("");
        String[] parts = pattern.split("[\\[\\]]", -1);
        for (int i = 0; i < parts.length; i++) {
            List<String> endings = i % 2 == 0 ? List.of(parts[i]) : numbers(parts[i]);
            if ((long) names.size() * endings.size() > MOST) {
                throw new Failure(pattern + " stands for over " + MOST + " hosts");
            }
            names = names.stream()
                    .flatMap(name -> endings.stream().map(name::concat))
                    .toList();
        }
        return names;
    }
}
