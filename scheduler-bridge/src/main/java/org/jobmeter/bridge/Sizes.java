package org.jobmeter.bridge;

import static java.util.Objects.requireNonNullElse;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Amounts of memory as schedulers write them, in powers of 1024. */
public final class Sizes {
    private static final Pattern SIZE =
            Pattern.compile("\\s*(\\d{1,18}(?:\\.\\d+)?)\\s*([KMGTPE]?)(?:B|bytes)?\\s*", Pattern.CASE_INSENSITIVE);

    private Sizes() {}

    /** From {@code 4GB}, {@code 1.5G} or {@code 219 Mbytes}. Null for other text, or a bare number in an unknown unit. */
    public static @Nullable Long bytes(@Nullable String text, @Nullable Long bareUnitBytes) {
        Matcher size = SIZE.matcher(requireNonNullElse(text, ""));
        if (!size.matches()) {
            return null;
        }
        String letter = size.group(2).toUpperCase(Locale.ROOT);
        Long unit = letter.isEmpty() ? bareUnitBytes : Long.valueOf(1L << (10 * ("KMGTPE".indexOf(letter) + 1)));
        return unit == null ? null : Math.round(Double.parseDouble(size.group(1)) * unit);
    }
}
