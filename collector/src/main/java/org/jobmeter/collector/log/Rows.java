package org.jobmeter.collector.log;

import static java.util.Objects.requireNonNullElse;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jobmeter.schemas.Failure;
import org.jobmeter.schemas.TextFiles;
import org.jspecify.annotations.Nullable;

/** The rows of a log. Text above the header is passed over; so is a damaged row, which is counted. */
final class Rows {
    private static final String QUERY = "nvidia-smi --query-gpu=timestamp,index,uuid,name,power.draw,utilization.gpu,"
            + "utilization.memory,memory.used --format=csv -l 1";
    private static final Pattern SEPARATOR =
            Pattern.compile("(?i)timestamp\"?\\h*?([,;\\t|])|([,;\\t|])\\h*\"?timestamp");

    private final Path file;
    private final ZoneId zone;
    private @Nullable Header header;
    private long previousMs;
    private long good;
    private long damaged;
    private String firstDamage = "";

    Rows(Path file, ZoneId zone) {
        this.file = file;
        this.zone = zone;
    }

    /** Returns a note on the rows that were passed over, if any were. */
    Optional<String> read(Consumer<Row> consumer) {
        try (CsvReader<CsvRecord> records = CsvReader.builder()
                .fieldSeparator(separator())
                .trimWhitespacesAroundQuotes(true)
                .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
                .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
                .ofCsvRecord(TextFiles.open(file))) {
            CsvRecord before = null;
            for (Iterator<CsvRecord> each = records.iterator(); each.hasNext(); ) {
                CsvRecord record = each.next();
                if (each.hasNext() || !isCut(record, before)) {
                    take(record, !each.hasNext(), consumer);
                }
                before = record;
            }
        } catch (IOException | UncheckedIOException | CsvParseException e) {
            throw Failure.of("cannot read the GPU log " + file, e);
        }
        if (good == 0 || (damaged > 1 && damaged > good / 10)) {
            throw new Failure(damaged == 0 ? file + " has no rows below its header" : "cannot read " + firstDamage);
        }
        return damaged == 0
                ? Optional.empty()
                : Optional.of("Damaged rows passed over: " + damaged + ". The first is " + firstDamage);
    }

    /** The character next to the header's "timestamp": a spreadsheet may have changed it. */
    private char separator() throws IOException {
        try (BufferedReader text = TextFiles.open(file)) {
            return text.lines()
                    .limit(1000)
                    .flatMap(line -> SEPARATOR.matcher(line).results())
                    .map(found ->
                            requireNonNullElse(found.group(1), found.group(2)).charAt(0))
                    .findFirst()
                    .orElseThrow(() ->
                            new Failure(file + " has no header with a timestamp column. Make the log with: " + QUERY));
        }
    }

    /** A last line whose last value is shorter than the one above, and lacks its unit, may have lost some digits. */
    private boolean isCut(CsvRecord last, @Nullable CsvRecord before) throws IOException {
        if (before == null || Header.isHeader(before.getFields()) || TextFiles.endsWithLineBreak(file)) {
            return false;
        }
        String own = last.getField(last.getFieldCount() - 1).strip();
        String above = before.getField(before.getFieldCount() - 1).strip();
        return own.length() < above.length() && !own.matches(".*(W|%|MiB|])");
    }

    private void take(CsvRecord record, boolean last, Consumer<Row> consumer) {
        List<String> fields = record.getFields();
        if (Header.isHeader(fields)) {
            header = new Header(fields, zone);
            if (Stream.of(Column.POWER, Column.UTILIZATION, Column.MEMORY_USED).noneMatch(header::has)) {
                throw new Failure(file + " has no column of power, utilization or memory. Make the log with: " + QUERY);
            }
            return;
        }
        if (header == null || Header.width(fields) == 0) {
            return;
        }
        String place = file + ", line " + record.getStartingLineNumber();
        Row row;
        try {
            row = header.read(fields, previousMs);
        } catch (Failure e) {
            // A log that was stopped ends in the middle of a line.
            if ((!last || good == 0) && damaged++ == 0) {
                firstDamage = place + ": " + e.getMessage();
            }
            return;
        }
        if (row.atMs() < previousMs - 1000) {
            throw new Failure(place + ": its time is before that of the row above. The rows must be in order of time,"
                    + " and --timezone must be the one that the log was written in");
        }
        previousMs = Math.max(previousMs, row.atMs());
        good++;
        consumer.accept(row);
    }
}
