package org.jobmeter.collector.job;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.ClosedWatchServiceException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardWatchEventKinds;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jobmeter.schemas.Failure;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Hears through inotify of entries made, removed or changed in a set of directories. */
final class Watch implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Watch.class);

    /** With its inode, since a cgroup can be removed and made again under one name. */
    private record Directory(Path path, long inode) {}

    private final WatchService service;
    private final Map<Directory, WatchKey> keys = new HashMap<>();
    private final Set<Directory> wanted = new HashSet<>();
    private final Set<Path> changed = ConcurrentHashMap.newKeySet();
    private boolean refusalTold;

    Watch(Runnable onChange) {
        try {
            service = FileSystems.getDefault().newWatchService();
        } catch (IOException e) {
            throw Failure.of("cannot watch for jobs (see fs.inotify.max_user_instances)", e);
        }
        Thread listener = new Thread(() -> listen(onChange), "job-watch");
        listener.setDaemon(true);
        listener.start();
    }

    private void listen(Runnable onChange) {
        try {
            while (true) {
                WatchKey key = service.take();
                key.pollEvents();
                key.reset();
                changed.add((Path) key.watchable());
                onChange.run();
            }
        } catch (ClosedWatchServiceException | InterruptedException closed) {
            LOG.debug("no longer watching for jobs");
        }
    }

    void add(Path path) {
        Long inode = KernelFiles.inode(path);
        if (inode == null) {
            return;
        }
        Directory directory = new Directory(path, inode);
        wanted.add(directory);
        try {
            if (!keys.containsKey(directory)) {
                keys.put(
                        directory,
                        path.register(
                                service,
                                StandardWatchEventKinds.ENTRY_CREATE,
                                StandardWatchEventKinds.ENTRY_DELETE,
                                StandardWatchEventKinds.ENTRY_MODIFY));
            }
        } catch (IOException e) {
            if (Files.exists(path) && !refusalTold) {
                refusalTold = true;
                LOG.warn("cannot watch {}, so job edges are noticed late: {}", path, Failure.describe(e));
            }
        }
    }

    /** Watches a directory, and then lists those below it, so that none can appear unnoticed between the two. */
    List<Path> children(Path parent, Predicate<String> name) {
        add(parent);
        return KernelFiles.directories(parent, name);
    }

    /** Lets go of what was not added since the last call: inotify does not report the removal of a cgroup itself. */
    void dropTheRest() {
        keys.entrySet().removeIf(entry -> {
            boolean stale = !wanted.contains(entry.getKey());
            if (stale) {
                entry.getValue().cancel();
            }
            return stale;
        });
        wanted.clear();
    }

    List<Path> takeChanged() {
        List<Path> taken = List.copyOf(changed);
        taken.forEach(changed::remove);
        return taken;
    }

    @Override
    public void close() {
        try {
            service.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
