package org.jobmeter.schemas;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** What a test needs from its surroundings. Without it the test is skipped, saying so; in CI it fails. */
public final class Prerequisites {
    public static final Path CHECKOUT = Path.of(System.getProperty("checkout", ".."));

    private Prerequisites() {}

    public static void require(boolean present, String what) {
        if (Boolean.getBoolean("requireAll")) {
            assertThat(present).as(what).isTrue();
        }
        assumeTrue(present, "needs " + what);
    }

    public static boolean isOnPath(String program) {
        return Stream.of(System.getenv("PATH").split(":", -1))
                .anyMatch(directory -> Files.isExecutable(Path.of(directory, program)));
    }

    /** A file or folder of the real data that lies beside the checkout. */
    public static Path sharedData(String name) {
        Path path = CHECKOUT.resolve("../shared/data").resolve(name).normalize();
        require(Files.exists(path), "../shared/data/" + name);
        return path;
    }
}
