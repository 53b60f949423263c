package org.jobmeter.bridge.lsf;

import static java.util.Objects.requireNonNullElse;

import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jobmeter.schemas.Failure;
import org.jspecify.annotations.Nullable;

/**
 * The fields of one record of LSF's logs. Strings are in double quotes, with an inner quote doubled. A field of the
 * wrong type is a {@link Failure}. Old releases end their records early, so after {@link #mayEnd} a field that is
 * missing is empty or -1.
 */
final class Tokens {
    private static final Pattern START = Pattern.compile("\"[A-Z][A-Z0-9_]*\" +\"[0-9.]+\" +\\d");

    private final String record;
    private int at;
    private int field;
    private boolean mayEnd;

    Tokens(String record) {
        this.record = record;
    }

    /** A string can hold a line break, but its quotes would be doubled: so this tells records apart, also damaged ones. */
    static boolean startsRecord(String line) {
        return START.matcher(line).lookingAt();
    }

    void mayEnd() {
        mayEnd = true;
    }

    boolean hasMore() {
        while (at < record.length() && record.charAt(at) <= ' ') {
            at++;
        }
        return at < record.length();
    }

    boolean isString() {
        return hasMore() && record.charAt(at) == '"';
    }

    /** Whether the field after so many more is a string. */
    boolean isString(int ahead) {
        int before = at;
        int fieldBefore = field;
        skip(ahead);
        boolean string = isString();
        at = before;
        field = fieldBefore;
        return string;
    }

    /** Moves past the next field, and returns where it began. */
    private int advance() {
        field++;
        if (!hasMore()) {
            if (!mayEnd) {
                throw damaged("is missing");
            }
            return at;
        }
        int start = at;
        if (record.charAt(at) == '"') {
            do {
                at = record.indexOf('"', at + 1) + 1;
                if (at == 0) {
                    throw damaged("has no closing quote");
                }
            } while (at < record.length() && record.charAt(at) == '"');
            if (at < record.length() && record.charAt(at) > ' ') {
                throw damaged("has no blank after it");
            }
        } else {
            while (at < record.length() && record.charAt(at) > ' ') {
                at++;
            }
        }
        return start;
    }

    void skip(long fields) {
        for (long i = 0; i < fields; i++) {
            advance();
        }
    }

    /** A string, or a bare word where LSF leaves out the quotes. */
    String word() {
        int start = advance();
        return start < at && record.charAt(start) == '"'
                ? record.substring(start + 1, at - 1).replace("\"\"", "\"")
                : record.substring(start, at);
    }

    /** Null if it is empty. */
    @Nullable
    String text() {
        if (hasMore() && !isString()) {
            field++;
            throw damaged("is not a string");
        }
        String text = word().strip();
        return text.isEmpty() ? null : text;
    }

    long number() {
        int start = advance();
        try {
            return start == at ? -1 : Long.parseLong(record, start, at, 10);
        } catch (NumberFormatException e) {
            throw damaged("is not a whole number");
        }
    }

    double decimal() {
        int start = advance();
        try {
            return start == at ? -1 : new BigDecimal(record.substring(start, at)).doubleValue();
        } catch (NumberFormatException e) {
            throw damaged("is not a number");
        }
    }

    /** Null for 0 and -1, which LSF writes for none. */
    @Nullable
    Long positive() {
        long number = number();
        return number > 0 ? number : null;
    }

    @Nullable
    Instant time() {
        Long seconds = positive();
        if (seconds != null && seconds > 1L << 33) {
            throw damaged("is not a time");
        }
        return seconds == null ? null : Instant.ofEpochSecond(seconds);
    }

    /** The number of the groups that follow. */
    int count() {
        long count = number();
        if (count > record.length()) {
            throw damaged("counts more than the record holds");
        }
        return (int) Math.max(0, count);
    }

    List<String> list() {
        List<String> items = new ArrayList<>();
        for (int left = count(); left > 0; left--) {
            items.add(requireNonNullElse(text(), ""));
        }
        items.removeIf(String::isEmpty);
        return items;
    }

    /** The field's text is not shown: it may be a command. */
    private Failure damaged(String how) {
        return new Failure("field " + field + " " + how);
    }
}
