package org.jobmeter.schemas;

import java.io.BufferedReader;
import java.io.FilterReader;
import java.io.IOException;
import java.io.Reader;
import org.jspecify.annotations.Nullable;

/** Refuses a line that is too long before it has filled the memory. Reading by characters has no such limit. */
final class BoundedLines extends BufferedReader {
    /** A record of a job on 100,000 hosts takes about 2 million. */
    private static final int LONGEST = 8 << 20;

    private static final class Budget extends FilterReader {
        long left = Long.MAX_VALUE;

        Budget(Reader in) {
            super(in);
        }

        @Override
        public int read(char[] into, int from, int most) throws IOException {
            if (left < 0) {
                throw new IOException("it has a line of more than " + LONGEST + " characters");
            }
            int count = super.read(into, from, most);
            left -= count;
            return count;
        }
    }

    private final Budget budget;

    static BoundedLines of(Reader in) {
        return new BoundedLines(new Budget(in));
    }

    private BoundedLines(Budget budget) {
        super(budget);
        this.budget = budget;
    }

    @Override
    public @Nullable String readLine() throws IOException {
        budget.left = LONGEST;
        try {
            return super.readLine();
        } finally {
            budget.left = Long.MAX_VALUE;
        }
    }
}
