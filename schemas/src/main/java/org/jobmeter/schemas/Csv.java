package org.jobmeter.schemas;

import com.fasterxml.jackson.databind.JsonNode;
import de.siegmar.fastcsv.writer.CsvWriter;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;

/** Objects as the rows of a table, under the names of their JSON. A nested value stays JSON, and unknown is empty. */
public final class Csv {
    /** A spreadsheet takes a cell that begins with one of these for a formula. */
    private static final Pattern FORMULA = Pattern.compile("\\s*[=+\\-@].*|[\\t\\r].*", Pattern.DOTALL);

    /** Those that a terminal would obey. Line breaks are quoted instead. */
    private static final Pattern CONTROLS = Pattern.compile("[\\p{Cc}&&[^\\n\\t]]");

    private final List<String> columns = new ArrayList<>();

    /** The object's row, after the header if it is the first. */
    public String row(Object object) {
        JsonNode fields = Json.tree(object);
        StringWriter text = new StringWriter();
        try (CsvWriter writer = CsvWriter.builder().bufferSize(0).build(text)) {
            if (columns.isEmpty()) {
                fields.fieldNames().forEachRemaining(columns::add);
                writer.writeRecord(columns);
            }
            writer.writeRecord(columns.stream().map(fields::path).map(Csv::cell).toList());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }

    private static String cell(JsonNode value) {
        if (value.isNumber()) {
            return value.decimalValue().stripTrailingZeros().toPlainString();
        }
        String text = CONTROLS.matcher(value.isContainerNode() ? value.toString() : value.asText(""))
                .replaceAll(control ->
                        "\\\\u" + HexFormat.of().toHexDigits(control.group().charAt(0)));
        return FORMULA.matcher(text).matches() ? "'" + text : text;
    }
}
