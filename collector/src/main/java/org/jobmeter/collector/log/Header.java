package org.jobmeter.collector.log;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jobmeter.schemas.Failure;
import org.jspecify.annotations.Nullable;

/** A header line, which reads the rows that follow it. A row that cannot be read is a {@link Failure}. */
final class Header {
    private static final Pattern NUMBER = Pattern.compile("(\\d+(?:[.,]\\d+)?)\\h*(?:W|%|MiB)?");
    private static final Pattern ABSENT = Pattern.compile("\\[.*]|N/A|ERR!|", Pattern.CASE_INSENSITIVE);
    /** nvidia-smi's own form, and ISO 8601 as scripts rewrite it. */
    private static final DateTimeFormatter TIME = new DateTimeFormatterBuilder()
            .appendPattern("[uuuu/MM/dd][uuuu-MM-dd][' ']['T']H:mm:ss")
            .appendFraction(ChronoField.NANO_OF_SECOND, 0, 9, true)
            .appendPattern("[XXX]")
            .toFormatter(Locale.ROOT)
            .withResolverStyle(ResolverStyle.STRICT);

    private final Map<Column, int[]> places = new EnumMap<>(Column.class);
    private final int width;
    private final ZoneId zone;

    Header(List<String> names, ZoneId zone) {
        this.zone = zone;
        List<String> bare = bare(names);
        Stream.of(Column.values()).forEach(column -> places.put(column, column.placesIn(bare)));
        width = width(names);
    }

    private static List<String> bare(List<String> names) {
        return names.stream()
                .map(name -> name.replaceFirst("\\[.*", "").strip().toLowerCase(Locale.ROOT))
                .toList();
    }

    /** Without the empty cells that a spreadsheet leaves at the end. */
    static int width(List<String> fields) {
        int width = fields.size();
        while (width > 0 && fields.get(width - 1).isBlank()) {
            width--;
        }
        return width;
    }

    static boolean isHeader(List<String> fields) {
        return fields.size() > 1
                && fields.stream().anyMatch(field -> field.strip().equalsIgnoreCase("timestamp"));
    }

    boolean has(Column column) {
        return requireNonNull(places.get(column)).length > 0;
    }

    Row read(List<String> fields, long previousMs) {
        if (fields.size() < width || width(fields) > width) {
            throw new Failure("it has " + width(fields) + " fields where the header has " + width);
        }
        Double index = number(fields, Column.INDEX, 1024);
        String uuid = text(fields, Column.UUID);
        String other = requireNonNullElse(uuid, requireNonNullElse(text(fields, Column.OTHER_ID), ""));
        return new Row(
                time(requireNonNullElse(text(fields, Column.TIMESTAMP), ""), previousMs),
                index == null ? other : Integer.toString(index.intValue()),
                index == null ? null : index.intValue(),
                uuid,
                text(fields, Column.NAME),
                number(fields, Column.COUNT, 1024),
                number(fields, Column.POWER, 10_000),
                number(fields, Column.UTILIZATION, 100),
                number(fields, Column.MEMORY_UTILIZATION, 100),
                number(fields, Column.MEMORY_USED, 1 << 24),
                number(fields, Column.MEMORY_TOTAL, 1 << 24));
    }

    private @Nullable String text(List<String> fields, Column column) {
        for (int place : requireNonNull(places.get(column))) {
            String text = fields.get(place).replace('\u00A0', ' ').strip();
            if (!ABSENT.matcher(text).matches()) {
                return text;
            }
        }
        return null;
    }

    private @Nullable Double number(List<String> fields, Column column, double most) {
        String text = text(fields, column);
        if (text == null) {
            return null;
        }
        Matcher number = NUMBER.matcher(text);
        // Only power has decimals, and only two: any other comma or point may as well part the thousands.
        boolean plain = column == Column.POWER ? !text.matches(".*,\\d{3}.*") : !text.matches(".*[.,](?!0{1,2}\\b).*");
        if (!number.matches() || !plain || Double.parseDouble(number.group(1).replace(',', '.')) > most) {
            throw new Failure("'" + text + "' is not a value that nvidia-smi gives for "
                    + column.name().toLowerCase(Locale.ROOT));
        }
        return Double.valueOf(number.group(1).replace(',', '.'));
    }

    /** In the hour that a clock goes through twice, the earlier time that does not lie before the previous row. */
    private long time(String text, long previousMs) {
        try {
            TemporalAccessor parsed = TIME.parseBest(text, OffsetDateTime::from, LocalDateTime::from);
            if (parsed instanceof OffsetDateTime exact) {
                return exact.toInstant().toEpochMilli();
            }
            ZonedDateTime time = ((LocalDateTime) parsed).atZone(zone);
            long earlierMs = time.toInstant().toEpochMilli();
            return earlierMs >= previousMs
                    ? earlierMs
                    : time.withLaterOffsetAtOverlap().toInstant().toEpochMilli();
        } catch (DateTimeParseException e) {
            throw new Failure("'" + text + "' is not a time such as 2025/07/27 00:34:45.155", e);
        }
    }
}
