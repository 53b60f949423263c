package org.jobmeter.reports;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Amounts as text. An unknown one is said to be so. */
final class Units {
    static final String UNKNOWN = "unknown";

    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss", Locale.ROOT);
    private static final List<String> BYTE_UNITS = List.of("B", "KiB", "MiB", "GiB", "TiB", "PiB");

    private Units() {}

    static <T> String or(@Nullable T value, Function<T, String> text) {
        return value == null ? UNKNOWN : text.apply(value);
    }

    static String text(@Nullable Object value) {
        return or(value, Object::toString);
    }

    /** The cells of a row in a wide table, with a dash for what is unknown. */
    static List<String> dashes(String... cells) {
        return Stream.of(cells).map(cell -> cell.equals(UNKNOWN) ? "-" : cell).toList();
    }

    static String word(@Nullable Enum<?> value) {
        return or(value, known -> known.name().toLowerCase(Locale.ROOT).replace('_', ' '));
    }

    static String decimal(@Nullable Double value, int places) {
        return or(value, known -> BigDecimal.valueOf(known)
                .setScale(places, RoundingMode.HALF_UP)
                .toPlainString());
    }

    static String time(@Nullable Instant time, ZoneId zone) {
        return or(time, known -> TIME.format(known.atZone(zone)));
    }

    static String duration(@Nullable Double seconds) {
        return or(seconds, known -> {
            if (known < 60) {
                return decimal(known, known == Math.rint(known) ? 0 : known < 10 ? 2 : 1) + " s";
            }
            Duration whole = Duration.ofSeconds(Math.round(known));
            return whole.toHours() + ":" + twoDigits(whole.toMinutesPart()) + ":" + twoDigits(whole.toSecondsPart());
        });
    }

    private static String twoDigits(int number) {
        return (number < 10 ? "0" : "") + number;
    }

    static String bytes(@Nullable Long bytes) {
        return or(bytes, known -> {
            int power = Math.min(BYTE_UNITS.size() - 1, (63 - Long.numberOfLeadingZeros(Math.max(1, known))) / 10);
            return decimal(Math.scalb((double) known, -10 * power), power == 0 ? 0 : 1) + " " + BYTE_UNITS.get(power);
        });
    }

    static String energy(@Nullable Double joules) {
        return or(joules, known -> known < 360_000 ? decimal(known, 0) + " J" : decimal(known / 3.6e6, 3) + " kWh");
    }

    static String percent(@Nullable Double percent) {
        return or(percent, known -> decimal(known, 1) + " %");
    }

    static String fraction(@Nullable Double fraction) {
        return percent(fraction == null ? null : fraction * 100);
    }

    static String count(@Nullable Integer count, String noun) {
        return count == null ? UNKNOWN + " " + noun + "s" : count + " " + noun + (count == 1 ? "" : "s");
    }
}
