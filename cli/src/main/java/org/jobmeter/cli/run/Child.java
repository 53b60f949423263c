package org.jobmeter.cli.run;

import static java.util.Objects.requireNonNull;

import com.sun.jna.Memory;
import com.sun.jna.Native;
import com.sun.jna.StringArray;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jobmeter.node.Signal;
import org.jobmeter.schemas.Failure;
import org.jobmeter.schemas.SchedulerTotals;

/**
 * A command that gets what a shell would give it: its arguments byte for byte, the caller's environment and open
 * files, and the signals sent to this process. Its orphans come to this process, so that their CPU time does too.
 */
final class Child {
    /** Larger than glibc's and musl's opaque types. */
    private static final int OPAQUE_BYTES = 512;

    private final Libc libc = Native.load("c", Libc.class);
    private int pid;
    private final long[] usage = new long[Libc.RUSAGE_LONGS];
    private volatile boolean running;

    /** The words are in Latin-1, which stands for their bytes. */
    void start(List<String> words) {
        libc.prctl(Libc.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0);
        Memory attributes = zeroed();
        libc.posix_spawnattr_init(attributes);
        libc.posix_spawnattr_setsigmask(attributes, zeroed()); // The JVM's threads block some.
        libc.posix_spawnattr_setflags(attributes, Libc.POSIX_SPAWN_SETSIGMASK);
        Memory actions = zeroed();
        libc.posix_spawn_file_actions_init(actions);
        ownDescriptors().forEach(descriptor -> libc.posix_spawn_file_actions_addclose(actions, descriptor));
        // env searches the PATH, and fails with a shell's exit codes.
        String[] arguments =
                Stream.concat(Stream.of("env", "--"), words.stream()).toArray(String[]::new);
        synchronized (this) {
            Stream.of(Signal.values()).forEach(signal -> signal.handle(() -> passOn(signal)));
            int[] spawned = new int[1];
            int error = libc.posix_spawn(
                    spawned, "/usr/bin/env", actions, attributes, latin1(arguments), latin1(callersEnvironment()));
            if (error != 0) {
                throw new Failure("cannot start " + words.get(0) + ": error " + error);
            }
            pid = spawned[0];
            running = true;
        }
        libc.signal(Libc.SIGQUIT, Libc.SIG_IGN); // A terminal sends it to the command too; the JVM would dump threads.
    }

    private static Memory zeroed() {
        Memory memory = new Memory(OPAQUE_BYTES);
        memory.clear();
        return memory;
    }

    private static StringArray latin1(String[] words) {
        return new StringArray(words, "ISO-8859-1");
    }

    /** The last words of this process's command line, before Java decoded them. */
    static List<String> lastWords(int count) {
        List<String> words = ownFile("cmdline");
        return words.subList(words.size() - count, words.size());
    }

    /** The launcher sets variables for the JVM's sake, and says in properties what they were. */
    private static String[] callersEnvironment() {
        List<String> variables = new ArrayList<>(ownFile("environ"));
        for (String name : System.getProperty("launcher.changed", "").split(" ", -1)) {
            variables.removeIf(variable -> variable.startsWith(name + "="));
            Optional.ofNullable(System.getProperty("launcher.was." + name))
                    .ifPresent(value -> variables.add(name + "=" + value));
        }
        return variables.toArray(String[]::new);
    }

    private static List<String> ownFile(String name) {
        try {
            List<String> words = List.of(Files.readString(Path.of("/proc/self", name), StandardCharsets.ISO_8859_1)
                    .split("\0", -1));
            return words.subList(0, words.size() - 1);
        } catch (IOException e) {
            throw Failure.of("cannot read /proc/self/" + name, e);
        }
    }

    /** Those that the JVM has opened itself. The launcher lists the ones that it was given. */
    private static IntStream ownDescriptors() {
        List<String> inherited =
                List.of(System.getProperty("launcher.descriptors", "").split(" ", -1));
        return Stream.of(requireNonNull(new File("/proc/self/fd").list()))
                .filter(name -> !inherited.contains(name))
                .mapToInt(Integer::parseInt)
                .filter(descriptor -> descriptor > 2);
    }

    private synchronized void passOn(Signal signal) {
        if (running && !(signal == Signal.INT && isInForeground())) {
            libc.kill(pid, signal.number());
        }
    }

    /** Ctrl-C goes to the terminal's whole foreground group, so the command has had it already. */
    private static boolean isInForeground() {
        try {
            String stat = Files.readString(Path.of("/proc/self/stat"), StandardCharsets.ISO_8859_1);
            String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1);
            return fields[2].equals(fields[5]);
        } catch (IOException e) {
            return false;
        }
    }

    /** Waits for the command, reaping its orphans meanwhile, and returns its exit code as a shell gives it. */
    int await() {
        int[] status = new int[1];
        int ended;
        while ((ended = libc.wait4(-1, status, 0, usage)) != pid) {
            if (ended < 0 && Native.getLastError() != Libc.EINTR) {
                throw new Failure("cannot wait for the command: error " + Native.getLastError());
            }
        }
        running = false;
        int signal = status[0] & 0x7f;
        return signal == 0 ? status[0] >> 8 & 0xff : 128 + signal;
    }

    /** What the kernel says of the command and the children that it waited for. */
    SchedulerTotals totals() {
        long[] own = new long[Libc.RUSAGE_LONGS];
        libc.getrusage(Libc.RUSAGE_SELF, own);
        long peakKib = usage[Libc.MAXRSS_INDEX];
        return SchedulerTotals.newBuilder()
                .setCpuSeconds((double) (usage[0] + usage[2]) + (usage[1] + usage[3]) / 1e6)
                // A child starts with its parent's peak, so a lower one does not show.
                .setMemoryPeakBytes(peakKib > own[Libc.MAXRSS_INDEX] ? peakKib << 10 : null)
                .build();
    }
}
