package org.jobmeter.reports;

import java.util.List;
import org.jobmeter.schemas.Severity;
import org.jobmeter.schemas.Units;
import org.jspecify.annotations.Nullable;

/**
 * What a page says, in the order in which it says it. The terminal, the browser and the mail each show it in their way.
 *
 * @param script the lines to put in the job script
 */
public record Sheet(
        String title,
        String subtitle,
        Verdict verdict,
        List<Advice> advice,
        List<String> script,
        List<Meter> meters,
        List<Fact> facts,
        List<Chart> charts,
        List<Table> tables,
        List<String> notes) {
    /** How good or bad something is, which gives its colour. */
    public enum Tone {
        PLAIN,
        GOOD,
        HINT,
        WARNING,
        CRITICAL;

        static Tone of(Severity severity) {
            return switch (severity) {
                case CRITICAL -> CRITICAL;
                case WARNING -> WARNING;
                default -> HINT;
            };
        }

        public String word() {
            return Units.word(this);
        }
    }

    /** The whole page in a sentence. */
    public record Verdict(Tone tone, String text) {}

    /** A finding, or those of one kind in many runs. */
    public record Advice(Tone tone, String code, String evidence, String action) {}

    /** A bar: the share of its length that was put to use, and the share that was wasted. Unknown has no bar. */
    public record Meter(String label, @Nullable Double used, double wasted, Tone tone, String text) {
        /** In whole tenths of a percent, for a width. */
        public static String percent(double share) {
            return Units.decimal(100 * Math.max(0, Math.min(1, share)), 1) + "%";
        }
    }

    /** A figure with its name. */
    public record Fact(String label, String text) {}

    /** A heading that begins with a right angle bracket aligns its column to the right. */
    public record Table(List<String> headings, List<List<String>> rows) {
        public String heading(int column) {
            return headings.get(column).replaceFirst("^>", "");
        }

        public String alignment(int column) {
            return headings.get(column).startsWith(">") ? "right" : "left";
        }
    }
}
