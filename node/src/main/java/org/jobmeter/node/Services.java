package org.jobmeter.node;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jobmeter.schemas.Failure;
import org.jobmeter.schemas.PrivateFiles;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Threads that run until they are interrupted, and the things that they use. All are stopped in reverse order. */
public final class Services implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Services.class);
    private static final Duration PATIENCE = Duration.ofSeconds(20);

    /** Work that goes on until its thread is interrupted. */
    public interface Service {
        void run() throws InterruptedException;
    }

    private final Deque<AutoCloseable> started = new ArrayDeque<>();
    private final CompletableFuture<Void> fault = new CompletableFuture<>();

    public <T extends AutoCloseable> T own(T resource) {
        started.push(resource);
        return resource;
    }

    /** A new directory that only its owner can enter, and that is removed at the end. */
    public Path temporaryDirectory() {
        try {
            Path directory = Files.createTempDirectory("jobmeter-");
            own(() -> PrivateFiles.deleteTree(directory));
            return directory;
        } catch (IOException e) {
            throw Failure.of("cannot make a temporary directory", e);
        }
    }

    public void start(String name, Service service) {
        AtomicBoolean stopping = new AtomicBoolean();
        Thread thread = new Thread(
                () -> {
                    try {
                        service.run();
                    } catch (InterruptedException | RuntimeException | Error e) {
                        if (!stopping.get()) {
                            fail(e);
                        }
                    }
                },
                name);
        thread.setDaemon(true);
        thread.start();
        own(() -> {
            stopping.set(true);
            thread.interrupt();
            thread.join(PATIENCE.toMillis());
        });
    }

    /** Makes {@link #await} throw. */
    public void fail(Throwable cause) {
        fault.completeExceptionally(cause);
    }

    /** Waits for the future, or throws what made a service fail. */
    public <T> T await(CompletableFuture<T> future) throws InterruptedException {
        try {
            CompletableFuture.anyOf(fault, future).get();
            return future.get();
        } catch (ExecutionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e.getCause());
        }
    }

    /** Waits until a service fails or the thread is interrupted. */
    public void awaitStop() throws InterruptedException {
        await(fault);
    }

    @Override
    public void close() {
        while (!started.isEmpty()) {
            Thread.interrupted(); // The request to stop has been heard.
            try {
                started.pop().close();
            } catch (Exception e) {
                LOG.warn("while stopping: {}", Failure.describe(e));
            }
        }
    }
}
