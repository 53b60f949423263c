package org.jobmeter.node.doctor;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What one check found. The names are those of the JSON. */
public record Check(
        String check,
        Verdict verdict,
        String found,
        @Nullable String mend) {
    /** A problem loses or falsifies figures. A warning costs detail, or may become one. */
    public enum Verdict {
        OK,
        SKIPPED,
        WARNING,
        PROBLEM
    }

    public static Check ok(String check, String found) {
        return new Check(check, Verdict.OK, found, null);
    }

    public static Check skipped(String check, String reason) {
        return new Check(check, Verdict.SKIPPED, reason, null);
    }

    public static Check warning(String check, String found, String mend) {
        return new Check(check, Verdict.WARNING, found, mend);
    }

    public static Check problem(String check, String found, String mend) {
        return new Check(check, Verdict.PROBLEM, found, mend);
    }

    public String text() {
        String line =
                String.format(Locale.ROOT, "%-8s %-12s %s", verdict.name().toLowerCase(Locale.ROOT), check, found);
        return line.replaceAll("\\p{Cc}", " ") + "\n" + (mend == null ? "" : " ".repeat(22) + "-> " + mend + "\n");
    }
}
