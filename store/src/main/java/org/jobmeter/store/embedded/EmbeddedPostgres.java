package org.jobmeter.store.embedded;

import com.sun.security.auth.module.UnixSystem;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jobmeter.schemas.Failure;
import org.jobmeter.schemas.FreePort;
import org.jobmeter.schemas.PrivateFiles;
import org.jobmeter.store.Database;

/**
 * A PostgreSQL on a free port of the loopback address, behind a password that only the owner of its directory can
 * read. It ends with this process, however that ends. The caller makes sure that only one uses the directory.
 */
public final class EmbeddedPostgres implements AutoCloseable {
    private static final String USER = "jobmeter";
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    /** Becomes the server, and leaves a shell that shuts it down when our end of its standard input closes. */
    private static final String TETHER = "exec 3<&0; (read -r _ <&3; kill -INT $$) & exec \"$@\" </dev/null 3<&-";

    private final Process server;
    private final Path directory;
    private final int port;

    private EmbeddedPostgres(Process server, Path directory, int port) {
        this.server = server;
        this.directory = directory;
        this.port = port;
    }

    public static boolean hasData(Path directory) {
        return Files.exists(directory.resolve("data"));
    }

    /** Starts the server, with a new database if the directory has none. */
    public static EmbeddedPostgres start(Path directory) throws InterruptedException {
        try {
            Path programs = Binaries.below(PrivateFiles.directory(directory));
            Path data = directory.resolve("data");
            if (!hasData(directory)) {
                create(programs, directory, data);
            }
            awaitPredecessor(data);
            int port = FreePort.find();
            List<String> command = new ArrayList<>(List.of("setsid", "sh", "-c", TETHER, "sh"));
            command.addAll(
                    unprivileged(programs.resolve("postgres"), "-D", data.toString(), "-p", Integer.toString(port)));
            Stream.of(
                            "listen_addresses=127.0.0.1",
                            "unix_socket_directories=",
                            "dynamic_shared_memory_type=mmap",
                            "shared_buffers=64MB",
                            "log_checkpoints=off")
                    .forEach(setting -> command.addAll(List.of("-c", setting)));
            return new EmbeddedPostgres(launch(command, directory), directory, port).whenReady();
        } catch (IOException e) {
            throw Failure.of("cannot start the embedded PostgreSQL in " + directory, e);
        }
    }

    /** The database of a server that runs from the directory on the port. */
    public static Database database(Path directory, int port) {
        try {
            return new Database(url(port), USER, PrivateFiles.password(directory.resolve("password")));
        } catch (IOException e) {
            throw Failure.of("cannot read the embedded PostgreSQL's password", e);
        }
    }

    private static String url(int port) {
        return "jdbc:postgresql://127.0.0.1:" + port + "/postgres?sslmode=disable";
    }

    public Database database() {
        return database(directory, port);
    }

    public int port() {
        return port;
    }

    private static void create(Path programs, Path directory, Path data) throws IOException, InterruptedException {
        Path draft = directory.resolve("data.draft");
        Path password = directory.resolve("password");
        PrivateFiles.deleteTree(draft);
        PrivateFiles.password(password);
        Process initdb = launch(
                unprivileged(
                        programs.resolve("initdb"),
                        "--pgdata=" + draft,
                        "--username=" + USER,
                        "--pwfile=" + password,
                        "--auth=scram-sha-256",
                        "--encoding=UTF8",
                        "--locale=C"),
                directory);
        try {
            if (initdb.waitFor() != 0) {
                throw failed(directory);
            }
        } finally {
            initdb.destroy();
            initdb.onExit().join();
        }
        Files.move(draft, data);
    }

    /** PostgreSQL refuses to run as root. In a user namespace it has no privilege, and its files stay root's. */
    private static List<String> unprivileged(Path program, String... arguments) {
        List<String> command =
                new ArrayList<>(new UnixSystem().getUid() == 0 ? List.of("unshare", "--user") : List.of());
        command.add(program.toString());
        command.addAll(List.of(arguments));
        return command;
    }

    private static Process launch(List<String> command, Path directory) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .redirectOutput(directory.resolve("log").toFile());
        builder.environment().keySet().removeIf(name -> name.startsWith("PG"));
        builder.environment().put("LC_ALL", "C");
        return builder.start();
    }

    /**
     * The server of a killed process takes a moment to shut down. After a reboot its pid may be another program's,
     * and PostgreSQL would then refuse to start.
     */
    private static void awaitPredecessor(Path data) throws IOException, InterruptedException {
        Path lock = data.resolve("postmaster.pid");
        Instant deadline = Instant.now().plus(PATIENCE);
        while (Files.exists(lock) && Instant.now().isBefore(deadline)) {
            try {
                String pid = Files.readString(lock).lines().findFirst().orElse("none");
                if (!Files.isSameFile(Path.of("/proc", pid, "cwd"), data)) {
                    Files.deleteIfExists(lock);
                }
            } catch (NoSuchFileException | AccessDeniedException notOurServer) {
                Files.deleteIfExists(lock);
            }
            Thread.sleep(20);
        }
    }

    private EmbeddedPostgres whenReady() throws InterruptedException, IOException {
        boolean ready = false;
        try {
            Path lock = directory.resolve("data/postmaster.pid");
            Instant deadline = Instant.now().plus(PATIENCE);
            while (!ready) {
                if (server.waitFor(10, TimeUnit.MILLISECONDS) || Instant.now().isAfter(deadline)) {
                    throw failed(directory);
                }
                ready = Files.exists(lock) && Files.readString(lock).contains("\nready");
            }
            return this;
        } finally {
            if (!ready) {
                close();
            }
        }
    }

    private static Failure failed(Path directory) throws IOException {
        List<String> log = Files.readAllLines(directory.resolve("log"), StandardCharsets.ISO_8859_1);
        return new Failure("the embedded PostgreSQL did not start: "
                + String.join("\n", log.subList(Math.max(0, log.size() - 5), log.size())));
    }

    /** Calls back when the server has ended, for whatever reason. */
    @SuppressWarnings("FutureReturnValueIgnored") // Nobody waits for the callback.
    public void onExit(Runnable callback) {
        server.onExit().thenRun(callback);
    }

    @Override
    public void close() {
        try {
            server.getOutputStream().close();
        } catch (IOException e) {
            server.destroy();
        }
        server.onExit().join();
    }
}
