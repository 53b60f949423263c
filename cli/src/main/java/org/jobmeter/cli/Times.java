package org.jobmeter.cli;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.temporal.TemporalAccessor;
import java.util.regex.Pattern;
import org.jobmeter.node.settings.WrongUsage;

/** Times as they are typed. */
final class Times {
    private static final Pattern AGO = Pattern.compile("(\\d{1,4})([mhd])");

    private Times() {}

    /** A date or a local time in the zone, a time with its own offset, or so many minutes, hours or days ago. */
    static Instant parse(String flag, String text, ZoneId zone) {
        try {
            if (AGO.matcher(text).matches()) {
                return Instant.now().minus(Duration.parse((text.endsWith("d") ? "P" : "PT") + text));
            }
            if (text.length() <= "2026-03-01".length()) {
                return LocalDate.parse(text).atStartOfDay(zone).toInstant();
            }
            TemporalAccessor time = DateTimeFormatter.ISO_DATE_TIME.parseBest(
                    text.replace(' ', 'T'), OffsetDateTime::from, LocalDateTime::from);
            return time instanceof LocalDateTime local ? local.atZone(zone).toInstant() : Instant.from(time);
        } catch (DateTimeParseException e) {
            throw new WrongUsage(flag + " is '" + text
                    + "', but must be like 2026-03-01, 2026-03-01T08:15, or 7d for seven days ago");
        }
    }
}
