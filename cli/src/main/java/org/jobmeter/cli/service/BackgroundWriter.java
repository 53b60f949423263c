package org.jobmeter.cli.service;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jobmeter.store.Batch;
import org.jobmeter.store.Database;
import org.jspecify.annotations.Nullable;

/** Writes one batch while its caller makes the next. A failure is thrown at the next call. */
final class BackgroundWriter implements AutoCloseable {
    private final @Nullable Database database;
    private CompletableFuture<Void> writing = CompletableFuture.completedFuture(null);

    /** With no database it writes nothing. */
    BackgroundWriter(@Nullable Database database) {
        this.database = database;
    }

    void write(Batch batch) {
        close();
        Database target = database;
        if (target != null) {
            writing = CompletableFuture.runAsync(() -> batch.write(target));
        }
    }

    @Override
    public void close() {
        CompletableFuture<Void> last = writing;
        writing = CompletableFuture.completedFuture(null);
        try {
            last.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }
}
