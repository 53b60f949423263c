package org.jobmeter.bridge;

import java.time.Duration;
import java.util.List;
import java.util.Map;

/** Runs a scheduler's commands. No shell is involved. */
public interface Commands {
    /** What the command prints. Throws {@link Unavailable} if it fails or hangs. */
    byte[] output(List<String> command);

    /** The commands on the PATH, with some more variables in their environment. */
    static Commands onPath(Map<String, String> environment, Duration timeout) {
        return new ChildCommands(environment, timeout);
    }
}
