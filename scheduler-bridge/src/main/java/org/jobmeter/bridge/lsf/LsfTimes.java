package org.jobmeter.bridge.lsf;

import static java.util.Objects.requireNonNullElse;

import java.time.Clock;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jobmeter.bridge.Remarks;
import org.jobmeter.schemas.Failure;
import org.jspecify.annotations.Nullable;

/**
 * The local times in the output of LSF's commands, which often have no year and sometimes no seconds.
 *
 * @param year the year of times that have none; null for the latest that fits
 */
public record LsfTimes(ZoneId zone, @Nullable Integer year, Clock clock, Remarks remarks) {
    static final Pattern TIME = Pattern.compile(
            "(?:(Mon|Tue|Wed|Thu|Fri|Sat|Sun) +)?(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec) +(\\d{1,2}) +(\\d\\d):(\\d\\d)(?::(\\d\\d))?(?: +(\\d{4}))?");

    private static final String MONTHS = "JanFebMarAprMayJunJulAugSepOctNovDec";
    /** Dates and weekdays repeat within this many years. */
    private static final int CYCLE_YEARS = 28;

    static boolean hasSeconds(String text) {
        Matcher time = TIME.matcher(text);
        return time.find() && time.group(6) != null;
    }

    /**
     * The first time in the text, or null.
     *
     * @param notBefore an earlier time of the same job: one with no year is then the first that follows it
     */
    @Nullable
    Instant parse(@Nullable String text, @Nullable Instant notBefore) {
        Matcher time = TIME.matcher(requireNonNullElse(text, ""));
        if (!time.find()) {
            return null;
        }
        Instant latest = clock.instant().plus(Duration.ofDays(1));
        Stream<ZonedDateTime> fitting;
        if (time.group(7) != null) {
            fitting = in(Integer.parseInt(time.group(7)), time);
        } else if (notBefore != null) {
            int first = notBefore.atZone(zone).getYear();
            fitting = Stream.concat(in(first, time), in(first + 1, time))
                    .filter(at -> !at.withLaterOffsetAtOverlap().toInstant().isBefore(notBefore.minusSeconds(60)));
        } else if (year != null) {
            fitting = in(year, time);
        } else {
            int now = latest.atZone(zone).getYear();
            fitting = IntStream.rangeClosed(0, CYCLE_YEARS)
                    .boxed()
                    .flatMap(back -> in(now - back, time))
                    .filter(at -> at.toInstant().isBefore(latest));
        }
        ZonedDateTime found = fitting.findFirst()
                .orElseThrow(() -> new Failure(
                        "no year" + (year == null ? "" : " like " + year) + " has the date '" + time.group() + "'"));
        if (time.group(7) == null && notBefore == null) {
            remarks.note("Times without a year are taken to be in " + found.getYear()
                    + (year == null ? ", the latest that fits; --year sets another." : "."));
        }
        return (notBefore != null && found.toInstant().isBefore(notBefore) ? found.withLaterOffsetAtOverlap() : found)
                .toInstant();
    }

    private Stream<ZonedDateTime> in(int inYear, MatchResult time) {
        try {
            LocalDateTime local = LocalDateTime.of(
                    inYear,
                    MONTHS.indexOf(time.group(2)) / 3 + 1,
                    Integer.parseInt(time.group(3)),
                    Integer.parseInt(time.group(4)),
                    Integer.parseInt(time.group(5)),
                    Integer.parseInt(requireNonNullElse(time.group(6), "0")));
            boolean fits = time.group(1) == null
                    || local.getDayOfWeek().name().startsWith(time.group(1).toUpperCase(Locale.ROOT));
            return fits ? Stream.of(local.atZone(zone)) : Stream.empty();
        } catch (DateTimeException noSuchDay) {
            return Stream.empty();
        }
    }
}
