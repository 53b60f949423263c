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
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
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
    private final AtomicBoolean reshaped = new AtomicBoolean();

    /** The directories below each job's own, while none has come or gone there. */
    private final Map<Directory, List<Directory>> trees = new HashMap<>();

    private final Set<Path> reshapedBelow = ConcurrentHashMap.newKeySet();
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
                Path directory = (Path) key.watchable();
                if (key.pollEvents().stream().anyMatch(event -> event.kind() != StandardWatchEventKinds.ENTRY_MODIFY)) {
                    reshapedBelow.add(directory);
                    reshaped.set(true);
                }
                key.reset();
                changed.add(directory);
                onChange.run();
            }
        } catch (ClosedWatchServiceException | InterruptedException closed) {
            LOG.debug("no longer watching for jobs");
        }
    }

    /** Watches the directories that a walk from the top visits. It walks again only after a change among them. */
    void addTree(Path top, long inode, Consumer<Consumer<Path>> walk) {
        forgetReshapedTrees();
        wanted.addAll(trees.computeIfAbsent(new Directory(top, inode), unused -> {
            List<Directory> found = new ArrayList<>();
            walk.accept(path -> find(path).ifPresent(directory -> {
                add(directory);
                found.add(directory);
            }));
            return found;
        }));
    }

    private void forgetReshapedTrees() {
        for (Path directory : List.copyOf(reshapedBelow)) {
            reshapedBelow.remove(directory);
            trees.keySet().removeIf(tree -> directory.startsWith(tree.path()));
        }
    }

    void add(Path path) {
        find(path).ifPresent(this::add);
    }

    private static Optional<Directory> find(Path path) {
        return Optional.ofNullable(KernelFiles.inode(path)).map(inode -> new Directory(path, inode));
    }

    private void add(Directory directory) {
        Path path = directory.path();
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
        forgetReshapedTrees();
        trees.keySet().retainAll(wanted);
        wanted.clear();
    }

    /** Whether an entry may have come or gone since the last call, and not only changed. */
    boolean takeReshaped() {
        return reshaped.getAndSet(false) || refusalTold;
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
