package org.jobmeter.schemas;

import static java.util.Objects.requireNonNullElse;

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
public final class Units {
    public static final String UNKNOWN = "unknown";

    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss", Locale.ROOT);
    private static final List<String> BYTE_UNITS = List.of("B", "KiB", "MiB", "GiB", "TiB", "PiB");

    private Units() {}

    public static <T> String or(@Nullable T value, Function<T, String> text) {
        return value == null ? UNKNOWN : text.apply(value);
    }

    public static String text(@Nullable Object value) {
        return or(value, Object::toString);
    }

    /** The cells of a row in a wide table, with a dash for what is unknown. */
    public static List<String> dashes(String... cells) {
        return Stream.of(cells).map(cell -> cell.equals(UNKNOWN) ? "-" : cell).toList();
    }

    public static String word(@Nullable Enum<?> value) {
        return or(value, known -> known.name().toLowerCase(Locale.ROOT).replace('_', ' '));
    }

    public static String decimal(@Nullable Double value, int places) {
        return or(value, known -> BigDecimal.valueOf(known)
                .setScale(places, RoundingMode.HALF_UP)
                .toPlainString());
    }

    public static String time(@Nullable Instant time, ZoneId zone) {
        return or(time, known -> TIME.format(known.atZone(zone)));
    }

    public static String duration(@Nullable Double seconds) {
        return or(seconds, known -> {
            if (known < 60) {
                return decimal(known, known == Math.rint(known) ? 0 : known < 10 ? 2 : 1) + " s";
            }
            return clock(known);
        });
    }

    /** Hours, minutes and seconds. */
    public static String clock(double seconds) {
        Duration whole = Duration.ofSeconds(Math.round(seconds));
        return whole.toHours() + ":" + twoDigits(whole.toMinutesPart()) + ":" + twoDigits(whole.toSecondsPart());
    }

    private static String twoDigits(int number) {
        return (number < 10 ? "0" : "") + number;
    }

    public static String bytes(@Nullable Long bytes) {
        return or(bytes, known -> {
            int power = Math.min(BYTE_UNITS.size() - 1, (63 - Long.numberOfLeadingZeros(Math.max(1, known))) / 10);
            return decimal(Math.scalb((double) known, -10 * power), power == 0 ? 0 : 1) + " " + BYTE_UNITS.get(power);
        });
    }

    public static String energy(@Nullable Double joules) {
        return energy(joules, requireNonNullElse(joules, 0.0));
    }

    /** In the unit that suits the largest of a column. */
    public static String energy(@Nullable Double joules, double largest) {
        return or(joules, known -> largest < 360_000 ? decimal(known, 0) + " J" : decimal(known / 3.6e6, 3) + " kWh");
    }

    public static String percent(@Nullable Double percent) {
        return or(percent, known -> decimal(known, 1) + " %");
    }

    public static String fraction(@Nullable Double fraction) {
        return percent(fraction == null ? null : fraction * 100);
    }

    public static String count(@Nullable Integer count, String noun) {
        return count == null ? UNKNOWN + " " + noun + "s" : count + " " + noun + (count == 1 ? "" : "s");
    }
}
