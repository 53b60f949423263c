package org.jobmeter.reports;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Lines and tables for a terminal. Nothing put on it can move the cursor or start a line of its own. */
public final class Page {
    private static final Pattern CONTROLS = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}\\u202A-\\u202E\\u2066-\\u2069]");

    private final StringBuilder text = new StringBuilder();

    private final boolean colour;

    Page(boolean colour) {
        this.colour = colour;
    }

    /** A part of a line. */
    Page text(String part) {
        text.append(visible(part));
        return this;
    }

    /** The same in one of the terminal's styles, if the page has colour. */
    Page ink(String code, String part) {
        text.append(colour && !part.isEmpty() ? "\033[" + code + "m" + visible(part) + "\033[0m" : visible(part));
        return this;
    }

    /** A line, or the rest of one. */
    Page line(String line) {
        text.append(visible(line).stripTrailing()).append('\n');
        return this;
    }

    Page blank() {
        return line("");
    }

    Page field(String name, String value) {
        return line("  " + name + " ".repeat(Math.max(1, 12 - name.length())) + value);
    }

    /** A heading that begins with a right angle bracket aligns its column to the right. */
    Page table(String indent, List<String> headings, List<List<String>> rows) {
        List<List<String>> all = new ArrayList<>();
        all.add(headings.stream().map(heading -> heading.replaceFirst("^>", "")).toList());
        rows.forEach(row -> all.add(row.stream().map(Page::visible).toList()));
        int[] widths = IntStream.range(0, headings.size())
                .map(column -> all.stream()
                        .mapToInt(row -> row.get(column).length())
                        .max()
                        .orElse(0))
                .toArray();
        for (List<String> row : all) {
            StringJoiner cells = new StringJoiner("  ", indent, "");
            for (int column = 0; column < widths.length; column++) {
                String padding = " ".repeat(widths[column] - row.get(column).length());
                cells.add(headings.get(column).startsWith(">") ? padding + row.get(column) : row.get(column) + padding);
            }
            line(cells.toString());
        }
        return this;
    }

    /** At most so many characters, none of them cut in half. */
    public static String shortened(String text, int most) {
        return text.codePointCount(0, text.length()) > most
                ? text.substring(0, text.offsetByCodePoints(0, most - 3)) + "..."
                : text;
    }

    /** With each control character written out. */
    public static String visible(String text) {
        int plain = 0;
        while (plain < text.length() && text.charAt(plain) >= ' ' && text.charAt(plain) <= '~') {
            plain++;
        }
        if (plain == text.length()) {
            return text;
        }
        return CONTROLS.matcher(text)
                .replaceAll(control ->
                        "\\\\u" + HexFormat.of().toHexDigits(control.group().charAt(0)));
    }

    @Override
    public String toString() {
        return text.toString();
    }
}
