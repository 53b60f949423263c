package org.jobmeter.node;

import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.atomic.AtomicReference;
import org.jline.utils.Signals;
import org.jspecify.annotations.Nullable;

/** Linux's signals that are caught. */
public enum Signal {
    HUP(1),
    INT(2),
    USR1(10),
    USR2(12),
    ALRM(14),
    TERM(15);

    private static final AtomicReference<@Nullable Signal> STOP = new AtomicReference<>();

    private final int number;

    Signal(int number) {
        this.number = number;
    }

    /** From now on a signal to stop interrupts the calling thread, so that it can clean up. */
    public static void interruptOnStop() {
        Thread thread = Thread.currentThread();
        for (Signal signal : List.of(HUP, INT, TERM)) {
            signal.handle(() -> {
                if (STOP.compareAndSet(null, signal)) { // Another interrupt would cut the cleaning short.
                    thread.interrupt();
                }
            });
        }
    }

    /** The exit code of a process that the signal to stop has ended, if one has come. */
    public static OptionalInt exitCode() {
        Signal stop = STOP.get();
        return stop == null ? OptionalInt.empty() : OptionalInt.of(128 + stop.number);
    }

    public int number() {
        return number;
    }

    public void handle(Runnable handler) {
        Signals.register(name(), handler);
    }
}
