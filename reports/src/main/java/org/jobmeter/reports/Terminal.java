package org.jobmeter.reports;

import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;

/** A sheet as text, with bars and sparklines. Without colour it has no escape codes. */
public final class Terminal {
    private static final int WIDTH = 100;
    private static final int BAR = 20;
    private static final int SPARKS = 48;
    private static final String LEVELS = "▁▂▃▄▅▆▇█";
    private static final Map<Sheet.Tone, String> CODES =
            Map.of(Sheet.Tone.GOOD, "32", Sheet.Tone.HINT, "36", Sheet.Tone.WARNING, "33", Sheet.Tone.CRITICAL, "31");
    private static final String BOLD = "1";

    private final Page page;

    private Terminal(boolean colour) {
        page = new Page(colour);
    }

    public static String of(Sheet sheet, Style style) {
        Terminal terminal = new Terminal(style.colour());
        terminal.judge(sheet);
        terminal.measure(sheet);
        sheet.tables().stream()
                .filter(table -> !table.rows().isEmpty())
                .forEach(table -> terminal.page.blank().table("  ", table.headings(), table.rows()));
        if (!sheet.notes().isEmpty()) {
            terminal.page.blank();
            sheet.notes().forEach(note -> terminal.page.line("  Note: " + note));
        }
        return terminal.page.toString();
    }

    private static String code(Sheet.Tone tone) {
        return CODES.getOrDefault(tone, "39");
    }

    private void judge(Sheet sheet) {
        page.ink(BOLD, sheet.title()).line("").line("  " + sheet.subtitle()).blank();
        page.ink(
                        BOLD + ";" + code(sheet.verdict().tone()),
                        "  " + sheet.verdict().text())
                .line("");
        if (!sheet.advice().isEmpty()) {
            page.blank();
        }
        for (Sheet.Advice advice : sheet.advice()) {
            page.ink(code(advice.tone()), "  " + advice.code()).line("");
            wrap(advice.evidence() + " " + advice.action());
        }
        if (!sheet.script().isEmpty()) {
            page.blank().line("  Next time:");
            sheet.script().forEach(line -> page.ink(BOLD, "    " + line).line(""));
        }
    }

    private void wrap(String text) {
        StringBuilder line = new StringBuilder("   ");
        for (String word : text.split(" ", -1)) {
            if (line.length() + word.length() >= WIDTH) {
                page.line(line.toString());
                line.setLength(3);
            }
            line.append(' ').append(word);
        }
        page.line(line.toString());
    }

    private void measure(Sheet sheet) {
        int labels = Math.max(
                12,
                1
                        + sheet.meters().stream()
                                .mapToInt(meter -> meter.label().length())
                                .max()
                                .orElse(0));
        if (!sheet.meters().isEmpty()) {
            page.blank();
        }
        for (Sheet.Meter meter : sheet.meters()) {
            page.text("  " + meter.label() + " ".repeat(labels - meter.label().length()));
            if (meter.used() != null) {
                int used = cells(meter.used());
                int wasted = cells(meter.used() + meter.wasted()) - used;
                page.ink(code(meter.tone()), "█".repeat(used))
                        .ink(code(Sheet.Tone.WARNING), "▒".repeat(wasted))
                        .text("·".repeat(BAR - used - wasted) + "  ");
            }
            page.line(meter.text());
        }
        if (!sheet.charts().isEmpty()) {
            page.blank();
            sheet.charts().forEach(chart -> page.field(chart.title(), sparkline(chart.main()) + "  of " + chart.top()));
        }
        if (!sheet.facts().isEmpty()) {
            page.blank();
            sheet.facts().forEach(fact -> page.field(fact.label(), fact.text()));
        }
    }

    private static int cells(double share) {
        return (int) Math.round(BAR * Math.max(0, Math.min(1, share)));
    }

    /** A blank is a time that is not known. */
    private static String sparkline(List<Double> shares) {
        StringBuilder line = new StringBuilder();
        int length = Math.min(SPARKS, shares.size());
        for (int spark = 0; spark < length; spark++) {
            OptionalDouble mean =
                    shares.subList(spark * shares.size() / length, (spark + 1) * shares.size() / length).stream()
                            .filter(share -> !share.isNaN())
                            .mapToDouble(Double::doubleValue)
                            .average();
            line.append(
                    mean.isEmpty() ? ' ' : LEVELS.charAt((int) Math.round(mean.getAsDouble() * (LEVELS.length() - 1))));
        }
        return line.toString();
    }
}
