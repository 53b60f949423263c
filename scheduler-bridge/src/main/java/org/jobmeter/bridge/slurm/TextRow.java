package org.jobmeter.bridge.slurm;

import static java.util.Objects.requireNonNullElse;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jobmeter.bridge.Patterns;
import org.jobmeter.bridge.Sizes;
import org.jobmeter.schemas.Failure;
import org.jspecify.annotations.Nullable;

/** A job or a step in the text of sacct or scontrol, by the names of sacct's columns in lower case. */
record TextRow(Map<String, String> values, ZoneId zone) {
    private static final Set<String> NONE =
            Set.of("", "Unknown", "None", "(null)", "N/A", "UNLIMITED", "Partition_Limit", "INVALID", "None assigned");
    private static final Pattern USED_MEMORY = Pattern.compile("(?:^|,)mem=([^,]+)");
    private static final Pattern DURATION =
            Pattern.compile("(?:(\\d{1,6})-)?(?:(\\d{1,9}):)?(\\d{1,9}):(\\d\\d(?:[.,]\\d+)?)");

    /** The first of the columns that has a value. */
    @Nullable
    String text(String... columns) {
        for (String column : columns) {
            String value = values.getOrDefault(column, "").strip();
            if (!NONE.contains(value)) {
                return value;
            }
        }
        return null;
    }

    private <T> @Nullable T parsed(String expected, Function<String, @Nullable T> parser, String... columns) {
        String text = text(columns);
        try {
            return text == null
                    ? null
                    : Optional.ofNullable(parser.apply(text)).orElseThrow(NumberFormatException::new);
        } catch (NumberFormatException | DateTimeException e) {
            throw new Failure(columns[0] + " is '" + text + "', which is not " + expected, e);
        }
    }

    /** sacct shortens 2048 to 2K, and scontrol gives a range for a pending job. */
    @Nullable
    Integer count(String... columns) {
        Long count = parsed("a number", text -> Sizes.bytes(Patterns.without(text, "-\\d+$"), 1L), columns);
        return count == null ? null : count.intValue();
    }

    @Nullable
    Long bytes(String column) {
        return parsed("a size", text -> Sizes.bytes(Patterns.without(text.replace(',', '.'), "[nc?]$"), 1L), column);
    }

    /** From [days-][hours:]minutes:seconds. */
    @Nullable
    Double seconds(String... columns) {
        return parsed(
                "a length of time",
                text -> {
                    Matcher parts = DURATION.matcher(text);
                    ToDoubleFunction<Integer> part = group -> Double.parseDouble(
                            requireNonNullElse(parts.group(group), "0").replace(',', '.'));
                    return parts.matches()
                            ? ((part.applyAsDouble(1) * 24 + part.applyAsDouble(2)) * 60 + part.applyAsDouble(3)) * 60
                                    + part.applyAsDouble(4)
                            : null;
                },
                columns);
    }

    /** In the hour that a clock goes through twice, the earlier time that is not before the one given. */
    @Nullable
    Instant time(String column, @Nullable Instant notBefore) {
        return parsed(
                "a time such as 2025-09-12T14:06:12",
                text -> {
                    if (Patterns.matches(text, "\\d{9,10}")) {
                        return Instant.ofEpochSecond(Long.parseLong(text));
                    }
                    ZonedDateTime time =
                            LocalDateTime.parse(text.replace(' ', 'T')).atZone(zone);
                    return (notBefore != null && time.toInstant().isBefore(notBefore)
                                    ? time.withLaterOffsetAtOverlap()
                                    : time)
                            .toInstant();
                },
                column);
    }

    Instant secondPass(Instant time) {
        return time.atZone(zone).withLaterOffsetAtOverlap().toInstant();
    }

    @Nullable
    Double cpuSeconds() {
        Double user = seconds("usercpu");
        Double total = seconds("totalcpu");
        return total != null || user == null
                ? total
                : Double.valueOf(user + requireNonNullElse(seconds("systemcpu"), 0.0));
    }

    /** Of all the step's tasks. MaxRSS is that of the largest alone, and the last resort. */
    @Nullable
    Long memoryBytes() {
        Long total = USED_MEMORY
                .matcher(requireNonNullElse(text("tresusageintot"), ""))
                .results()
                .findFirst()
                .map(used -> Sizes.bytes(used.group(1), 1L))
                .orElse(null);
        Integer tasks = count("ntasks");
        Long each = tasks == null || bytes("averss") == null ? bytes("maxrss") : bytes("averss");
        return total != null || each == null ? total : Long.valueOf(each * requireNonNullElse(tasks, 1));
    }
}
