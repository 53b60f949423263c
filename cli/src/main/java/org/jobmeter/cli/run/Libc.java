package org.jobmeter.cli.run;

import com.sun.jna.Library;
import com.sun.jna.Pointer;

/** The calls that Java has no way to make: an exact spawn, adopting orphans, and waiting for any child. */
interface Libc extends Library {
    int PR_SET_CHILD_SUBREAPER = 36;
    short POSIX_SPAWN_SETSIGMASK = 0x08;
    int RUSAGE_SELF = 0;
    int EINTR = 4;
    int SIGQUIT = 3;
    Pointer SIG_IGN = Pointer.createConstant(1);

    /** struct rusage, as longs. */
    int RUSAGE_LONGS = 18;

    int MAXRSS_INDEX = 4;

    int prctl(int option, long second, long third, long fourth, long fifth);

    int posix_spawnattr_init(Pointer attributes);

    int posix_spawnattr_setflags(Pointer attributes, short flags);

    int posix_spawnattr_setsigmask(Pointer attributes, Pointer signals);

    int posix_spawn_file_actions_init(Pointer actions);

    int posix_spawn_file_actions_addclose(Pointer actions, int descriptor);

    int posix_spawn(
            int[] pid, String path, Pointer actions, Pointer attributes, Pointer arguments, Pointer environment);

    int wait4(int pid, int[] status, int options, long[] usage);

    int getrusage(int who, long[] usage);

    int kill(int pid, int signal);

    Pointer signal(int signal, Pointer handler);
}
