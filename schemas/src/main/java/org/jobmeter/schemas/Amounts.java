package org.jobmeter.schemas;

import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/** Arithmetic on amounts that may be unknown. The result is unknown only if everything in it is. */
public final class Amounts {
    private Amounts() {}

    public static @Nullable Long plus(@Nullable Long a, @Nullable Long b) {
        return combine(a, b, Long::sum);
    }

    public static @Nullable Double plus(@Nullable Double a, @Nullable Double b) {
        return combine(a, b, Double::sum);
    }

    public static <T extends Comparable<T>> @Nullable T max(@Nullable T a, @Nullable T b) {
        return a == null || (b != null && b.compareTo(a) > 0) ? b : a;
    }

    public static <T extends Comparable<T>> @Nullable T min(@Nullable T a, @Nullable T b) {
        return a == null || (b != null && b.compareTo(a) < 0) ? b : a;
    }

    /** Unknown if either is, or if there is nothing to divide by. */
    public static @Nullable Double ratio(@Nullable Number part, @Nullable Number whole) {
        return part == null || whole == null || whole.doubleValue() <= 0
                ? null
                : part.doubleValue() / whole.doubleValue();
    }

    private static <T> @Nullable T combine(@Nullable T a, @Nullable T b, BinaryOperator<T> operator) {
        if (a == null || b == null) {
            return a == null ? b : a;
        }
        return operator.apply(a, b);
    }
}
