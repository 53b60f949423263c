package org.jobmeter.cli.service;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import org.jobmeter.node.Home;
import org.jobmeter.node.Services;
import org.jobmeter.schemas.Failure;
import org.jobmeter.schemas.PrivateFiles;
import org.jobmeter.store.Database;
import org.jobmeter.store.embedded.EmbeddedPostgres;

/**
 * The embedded PostgreSQL of a home. It is run by one process at a time: by {@code standalone}, which lets others
 * connect, or else for a moment by a command that reads.
 */
record HomeDatabase(Home home) {
    private static final Duration RETRY = Duration.ofMillis(50);

    boolean exists() {
        return EmbeddedPostgres.hasData(home.path().resolve("postgresql"));
    }

    /**
     * The embedded database, which runs at least as long as the services.
     *
     * @param serve whether to run it in this process in any case, and let others connect
     */
    Database open(Services services, boolean serve) throws InterruptedException {
        Path directory = home.directory("postgresql");
        Path portFile = directory.resolve("port");
        try {
            FileChannel lock;
            while ((lock = PrivateFiles.tryLock(home.directory("locks").resolve("postgresql"))) == null) {
                Optional<Integer> port = serve ? Optional.empty() : port(portFile);
                if (port.isPresent()) {
                    return EmbeddedPostgres.database(directory, port.get());
                }
                Thread.sleep(RETRY.toMillis());
            }
            services.own(lock);
            Files.deleteIfExists(portFile); // Left by a process that was killed.
            EmbeddedPostgres server = services.own(EmbeddedPostgres.start(directory));
            if (serve) {
                server.onExit(() -> services.fail(
                        new Failure("the embedded PostgreSQL has stopped: see " + directory.resolve("log"))));
                server.database().migrate();
                PrivateFiles.write(portFile, server.port() + "\n");
                services.own(() -> Files.deleteIfExists(portFile));
            }
            return server.database();
        } catch (IOException e) {
            throw Failure.of("cannot use " + directory, e);
        }
    }

    private static Optional<Integer> port(Path file) throws IOException {
        try {
            return Optional.of(Integer.valueOf(Files.readString(file).strip()));
        } catch (NoSuchFileException notServed) {
            return Optional.empty();
        }
    }
}
