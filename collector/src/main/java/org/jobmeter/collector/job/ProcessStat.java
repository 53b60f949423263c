package org.jobmeter.collector.job;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A process's line in /proc. Times are in ticks of 10 ms.
 *
 * @param own its own CPU time
 * @param reaped the CPU time of the descendants that it has waited for
 */
record ProcessStat(int pid, String name, boolean zombie, int parent, Ticks own, Ticks reaped, long startTicks) {
    /** CPU time, and the part of it spent in the kernel. */
    record Ticks(long total, long system) {
        static final Ticks NONE = new Ticks(0, 0);

        Ticks plus(Ticks other) {
            return new Ticks(total + other.total, system + other.system);
        }

        Ticks minus(Ticks other) {
            return new Ticks(total - other.total, system - other.system);
        }

        Ticks max(Ticks other) {
            return other.total > total ? other : this;
        }
    }

    static @Nullable ProcessStat read(Path proc, int pid) {
        String line = KernelFiles.text(proc.resolve(pid + "/stat"));
        int nameEnd = line.lastIndexOf(')'); // The name may hold brackets and blanks itself.
        if (nameEnd < 0) {
            return null;
        }
        String[] fields = line.substring(nameEnd + 2).split(" ", 21);
        return new ProcessStat(
                pid,
                line.substring(line.indexOf('(') + 1, nameEnd),
                fields[0].equals("Z"),
                Integer.parseInt(fields[1]),
                ticks(fields[11], fields[12]),
                ticks(fields[13], fields[14]),
                Long.parseLong(fields[19]));
    }

    private static Ticks ticks(String user, String system) {
        return new Ticks(Long.parseLong(user) + Long.parseLong(system), Long.parseLong(system));
    }
}
