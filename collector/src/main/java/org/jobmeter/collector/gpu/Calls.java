package org.jobmeter.collector.gpu;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.jna.Native;
import com.sun.jna.Pointer;
import com.sun.jna.ptr.PointerByReference;
import java.util.function.IntSupplier;
import java.util.function.ToIntBiFunction;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** Makes NVML calls whose failure, or absence from the driver, means only that a value is unknown. */
final class Calls {
    private Calls() {}

    static int status(IntSupplier call) {
        try {
            return call.getAsInt();
        } catch (UnsatisfiedLinkError absent) {
            return Nvml.FUNCTION_NOT_FOUND;
        }
    }

    static boolean succeeds(IntSupplier call) {
        return status(call) == Nvml.SUCCESS;
    }

    /** An unsigned value; NVML marks one that is not available with all ones. */
    static @Nullable Integer number(ToIntFunction<int[]> call) {
        int[] value = {-1};
        return succeeds(() -> call.applyAsInt(value)) && value[0] >= 0 ? value[0] : null;
    }

    static @Nullable Long amount(ToIntFunction<long[]> call) {
        long[] value = {-1};
        return succeeds(() -> call.applyAsInt(value)) && value[0] >= 0 ? value[0] : null;
    }

    static @Nullable String text(ToIntBiFunction<byte[], Integer> call) {
        byte[] value = new byte[Nvml.TEXT_BYTES];
        return succeeds(() -> call.applyAsInt(value, value.length)) ? Native.toString(value, UTF_8) : null;
    }

    static @Nullable Pointer handle(ToIntFunction<PointerByReference> call) {
        PointerByReference value = new PointerByReference();
        return succeeds(() -> call.applyAsInt(value)) ? value.getValue() : null;
    }
}
