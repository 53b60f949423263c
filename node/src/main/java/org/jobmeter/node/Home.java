package org.jobmeter.node;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import org.jobmeter.schemas.Failure;
import org.jobmeter.schemas.PrivateFiles;

/** The directory in which an installation keeps its data. */
public record Home(Path path) {

    /** A directory below it that only the owner can enter. */
    public Path directory(String name) {
        return PrivateFiles.directory(path.resolve(name));
    }

    /** Locks a part against a second process, for as long as the services run. */
    public void claim(String part, Services services) {
        try {
            FileChannel lock = PrivateFiles.tryLock(directory("locks").resolve(part));
            if (lock == null) {
                throw new Failure("another `jobmeter " + part + "` is using " + path);
            }
            services.own(lock);
        } catch (IOException e) {
            throw Failure.of("cannot use " + path, e);
        }
    }

    /** A random name that stays the same from one start to the next. */
    public String lastingName(String part) {
        try {
            return PrivateFiles.password(directory(part).resolve("instance"));
        } catch (IOException e) {
            throw Failure.of("cannot use " + path, e);
        }
    }
}
