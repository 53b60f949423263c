package org.jobmeter.collector.gpu;

import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import org.jobmeter.schemas.Failure;
import org.jobmeter.schemas.PrivateFiles;
import org.jspecify.annotations.Nullable;

/**
 * A pause through two files in the collector's directory. The request is a file named for the boot, so it outlasts a
 * restart of the collector and not one of the node. The collector holds a lock on the other while it may use the driver.
 */
public final class PauseFiles implements Pause {
    private static final String REQUEST = "paused-";
    private static final Duration RETRY = Duration.ofMillis(50);

    private final File request;
    private final Path lockFile;
    private @Nullable FileChannel lock;

    public PauseFiles(Path directory, String bootId) {
        request = directory.resolve(REQUEST + bootId).toFile();
        lockFile = directory.resolve("driver.lock");
    }

    /** Whether a collector has ever used the directory. */
    public boolean isInUse() {
        return Files.exists(lockFile);
    }

    public boolean isRequested() {
        return request.exists();
    }

    @Override
    public boolean claim() {
        try {
            // The lock comes first, so that a request which finds it free is seen before the driver is touched.
            if (lock == null && !(isRequested() && isInUse())) {
                lock = PrivateFiles.tryLock(lockFile);
            }
            return lock != null && !isRequested();
        } catch (IOException e) {
            throw Failure.of("cannot lock " + lockFile, e);
        }
    }

    @Override
    public void grant() {
        try {
            if (lock != null) {
                lock.close();
                lock = null;
            }
        } catch (IOException e) {
            throw Failure.of("cannot unlock " + lockFile, e);
        }
    }

    /** Asks, and returns whether the driver has been let go in time. Root may call it, so it follows no link. */
    public boolean request(Duration patience) throws InterruptedException {
        try (FileChannel channel = FileChannel.open(lockFile, StandardOpenOption.WRITE, LinkOption.NOFOLLOW_LINKS)) {
            request.createNewFile();
            Instant deadline = Instant.now().plus(patience);
            while (channel.tryLock() == null) {
                if (Instant.now().isAfter(deadline)) {
                    return false;
                }
                Thread.sleep(RETRY.toMillis());
            }
            return true;
        } catch (IOException e) {
            throw Failure.of("cannot pause the collector", e);
        }
    }

    public void callOff() {
        try (DirectoryStream<Path> requests = Files.newDirectoryStream(lockFile.getParent(), REQUEST + "*")) {
            for (Path file : requests) {
                Files.delete(file);
            }
        } catch (IOException e) {
            throw Failure.of("cannot resume the collector", e);
        }
    }
}
