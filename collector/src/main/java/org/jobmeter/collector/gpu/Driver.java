package org.jobmeter.collector.gpu;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jobmeter.schemas.DriverState;
import org.jobmeter.schemas.Failure;
import org.jobmeter.schemas.Gpu;
import org.jspecify.annotations.Nullable;

/** The NVIDIA driver behind its watchdog. It may be absent, hang, go away, and come back as another version. */
public final class Driver implements AutoCloseable {
    /** The soname: nodes often lack the unversioned file. */
    public static final String LIBRARY = "libnvidia-ml.so.1";

    private static final Duration PATIENCE = Duration.ofSeconds(2);

    /** Without persistence mode, the first client has to wait while each GPU is brought up. */
    static final Duration FIRST_PATIENCE = Duration.ofSeconds(20);

    /**
     * What the driver says of itself.
     *
     * @param hidden how many GPUs it counts and does not show
     * @param withGpm the UUIDs of the GPUs whose activity NVML measures itself
     */
    public record Facts(
            @Nullable String version,
            @Nullable String libraryVersion,
            List<Gpu> gpus,
            int hidden,
            Set<String> withGpm) {}

    private final String library;
    private final Watchdog watchdog = new Watchdog("The NVIDIA driver");

    // Written on the watchdog's thread, perhaps after the caller has stopped waiting.
    private volatile @Nullable Session session;
    private volatile @Nullable Facts facts;
    private volatile String absence = "the NVIDIA driver hangs";

    public Driver(String library) {
        this.library = library;
    }

    /** Attaches for the first time, and returns what the driver says of itself. */
    public Optional<Facts> open() {
        attach(FIRST_PATIENCE);
        return facts();
    }

    void attach() {
        attach(PATIENCE);
    }

    private void attach(Duration patience) {
        watchdog.ask(patience, () -> {
            try {
                Session opened = Session.open(library);
                session = opened;
                Collection<Device> devices = opened.discover();
                facts = new Facts(
                        opened.driverVersion(),
                        opened.libraryVersion(),
                        devices.stream().map(Device::gpu).toList(),
                        requireNonNullElse(opened.count(), devices.size()) - devices.size(),
                        opened.ask(device -> device.hasGpm() ? true : null).keySet());
            } catch (Failure failure) {
                absence = Failure.describe(failure);
            }
            return true;
        });
    }

    /** Those of the last time that it was attached. */
    Optional<Facts> facts() {
        return Optional.ofNullable(facts);
    }

    /** Why it is not attached. */
    public String absence() {
        return absence;
    }

    DriverState state() {
        if (watchdog.isStuck()) {
            return DriverState.HUNG;
        }
        return session == null ? DriverState.ABSENT : DriverState.READY;
    }

    /** The answers by UUID; none if the driver is not there or not in time. */
    <T> Map<String, T> ask(Function<Session, Map<String, T>> calls) {
        Session open = session;
        if (open == null) {
            return Map.of();
        }
        return watchdog.ask(PATIENCE, () -> {
                    Map<String, T> answers = calls.apply(open);
                    if (open.count() != null) {
                        return answers;
                    }
                    absence = "the NVIDIA driver has gone";
                    end(open);
                    return Map.<String, T>of();
                })
                .orElse(Map.of());
    }

    void detach() {
        Session open = session;
        if (open != null) {
            watchdog.ask(PATIENCE, () -> end(open));
        }
    }

    private boolean end(Session open) {
        session = null;
        open.close();
        return true;
    }

    @Override
    public void close() {
        detach();
        watchdog.close();
    }
}
