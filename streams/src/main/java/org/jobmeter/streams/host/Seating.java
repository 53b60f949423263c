package org.jobmeter.streams.host;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jobmeter.schemas.Gpu;
import org.jobmeter.schemas.GpuGrant;
import org.jobmeter.schemas.GpuReading;
import org.jobmeter.schemas.GpuUse;
import org.jobmeter.schemas.Identification;
import org.jobmeter.schemas.JobReading;
import org.jobmeter.schemas.MigInstance;
import org.jobmeter.schemas.state.Hold;
import org.jobmeter.schemas.state.Seat;
import org.jspecify.annotations.Nullable;

/** Works out which GPU each seat of a hold is, and checks that against the processes seen. */
final class Seating {
    /** How far ahead a run is searched for its GPUs, so that they are charged from its start. */
    static final long SEARCH_MS = 30_000;

    /** What a scheduler hands out: a GPU, or a MIG instance of one. */
    private record Device(Gpu gpu, @Nullable MigInstance mig) {
        static Device of(Gpu gpu, @Nullable Integer gpuInstanceId) {
            return new Device(
                    gpu,
                    gpu.getMigInstances().stream()
                            .filter(mig -> Objects.equals(mig.getGpuInstanceId(), gpuInstanceId))
                            .findFirst()
                            .orElse(null));
        }

        String uuid() {
            return mig == null ? gpu.getUuid() : mig.getUuid();
        }

        boolean isCoveredBy(Seat seat) {
            MigInstance held = seat.getMig();
            return gpu.getUuid().equals(seat.getGpuUuid())
                    && (mig == null || held == null || held.getGpuInstanceId() == mig.getGpuInstanceId());
        }
    }

    private final GpuRules.Numbering numbering;

    Seating(GpuRules.Numbering numbering) {
        this.numbering = numbering;
    }

    /** Identifies what it can up to the first of the readings, and returns false if that has to wait for more. */
    boolean identify(Hold hold, List<Moment> ahead, boolean last) {
        Moment next = ahead.get(0);
        List<Gpu> inventory = next.sample().getGpus();
        for (Seat seat : hold.getSeats()) {
            if (seat.getGpuUuid() == null && Holds.isNamed(seat.getGrant())) {
                named(seat.getGrant(), inventory).ifPresent(device -> sit(seat, device, Identification.SCHEDULER));
            }
        }
        if (isSeeking(hold) && !inventory.isEmpty()) {
            takeWholeHost(hold, inventory);
            if (!hold.getSearched() && isSeeking(hold) && hold.getNodeJobId() != null && !search(hold, ahead, last)) {
                return false;
            }
        }
        for (Device device : usedBy(hold, next)) {
            if (!claim(hold, device, Identification.PROCESSES)
                    && !hold.getStrayGpus().contains(device.uuid())) {
                hold.getStrayGpus().add(device.uuid());
            }
        }
        return true;
    }

    private static List<Seat> counted(Hold hold) {
        return hold.getSeats().stream()
                .filter(seat -> seat.getGpuUuid() == null && !Holds.isNamed(seat.getGrant()))
                .toList();
    }

    private static boolean isSeeking(Hold hold) {
        return hold.getOpenCount() || !counted(hold).isEmpty();
    }

    private void takeWholeHost(Hold hold, List<Gpu> inventory) {
        List<Seat> seats = counted(hold);
        List<Device> devices = devices(inventory);
        if (seats.size() == devices.size() && seats.size() == hold.getSeats().size()) {
            IntStream.range(0, seats.size()).forEach(i -> sit(seats.get(i), devices.get(i), Identification.WHOLE_HOST));
        }
    }

    private boolean search(Hold hold, List<Moment> ahead, boolean last) {
        long untilMs = Math.max(Holds.fromMs(hold), ahead.get(0).atMs()) + SEARCH_MS;
        Map<String, Device> used = new LinkedHashMap<>();
        List<Device> claimed = new ArrayList<>();
        boolean over = last;
        for (Moment moment : ahead) {
            usedBy(hold, moment).forEach(device -> used.put(device.uuid(), device));
            if (claimed.isEmpty()) {
                claimed.addAll(claimedBy(hold, moment));
            }
            boolean enough =
                    !hold.getOpenCount() && used.size() >= counted(hold).size();
            if (enough || moment.atMs() >= untilMs || moment.shows(hold, JobReading::getEnded)) {
                over = true;
                break;
            }
        }
        if (over) {
            boolean credible = claimed.size() == hold.getSeats().size()
                    && claimed.stream().map(Device::uuid).toList().containsAll(used.keySet());
            used.values().forEach(device -> claim(hold, device, Identification.PROCESSES));
            if (credible) {
                claimed.forEach(device -> claim(hold, device, Identification.ENVIRONMENT));
            }
            hold.setSearched(true);
        }
        return over;
    }

    /** Gives the device a free seat unless it has one, and returns whether it has one now. */
    private static boolean claim(Hold hold, Device device, Identification how) {
        if (hold.getSeats().stream().anyMatch(device::isCoveredBy)) {
            return true;
        }
        if (hold.getOpenCount()) {
            hold.getSeats().add(Holds.seat(GpuGrant.newBuilder().build()));
        }
        List<Seat> free = counted(hold);
        if (!free.isEmpty()) {
            sit(free.get(0), device, how);
        }
        return !free.isEmpty();
    }

    private static List<Device> usedBy(Hold hold, Moment moment) {
        List<Device> devices = new ArrayList<>();
        for (GpuReading reading : moment.reading().getGpus()) {
            for (GpuUse use : requireNonNullElse(reading.getUses(), List.<GpuUse>of())) {
                if (use.getNodeJobId() != null && use.getNodeJobId().equals(hold.getNodeJobId())) {
                    devices.add(Device.of(moment.gpu(reading), use.getGpuInstanceId()));
                }
            }
        }
        return devices;
    }

    private List<Device> claimedBy(Hold hold, Moment moment) {
        return moment.reading().getJobs().stream()
                .filter(job -> job.getNodeJobId().equals(hold.getNodeJobId()))
                .flatMap(job -> job.getClaimedGpus().stream())
                .distinct()
                .flatMap(id -> numbered(id, moment.sample().getGpus()).stream())
                .toList();
    }

    private Optional<Device> named(GpuGrant grant, List<Gpu> inventory) {
        Integer id = grant.getId();
        if (grant.getUuid() != null || id == null) {
            return Stream.concat(inventory.stream().map(gpu -> new Device(gpu, null)), devices(inventory).stream())
                    .filter(device -> device.uuid().equals(grant.getUuid()))
                    .findFirst();
        }
        return grant.getGpuInstanceId() == null
                ? numbered(id, inventory)
                : board(id, inventory)
                        .map(gpu -> Device.of(gpu, grant.getGpuInstanceId()))
                        .filter(device -> device.mig() != null);
    }

    /** On a host with MIG, ids count through the instances. */
    private Optional<Device> numbered(int id, List<Gpu> inventory) {
        if (inventory.stream().allMatch(gpu -> gpu.getMigSlices() == null)) {
            return board(id, inventory).map(gpu -> new Device(gpu, null));
        }
        return id < 0 ? Optional.empty() : devices(inventory).stream().skip(id).findFirst();
    }

    private Optional<Gpu> board(int id, List<Gpu> inventory) {
        return inventory.stream().filter(gpu -> number(gpu) == id).findFirst();
    }

    private int number(Gpu gpu) {
        // nvidia-smi's logs have no minor numbers.
        boolean byMinor = numbering == GpuRules.Numbering.MINOR && gpu.getMinor() != null;
        return requireNonNullElse(byMinor ? gpu.getMinor() : gpu.getIndex(), Integer.MAX_VALUE);
    }

    private List<Device> devices(List<Gpu> inventory) {
        return inventory.stream()
                .sorted(Comparator.comparingInt(this::number))
                .flatMap(gpu -> gpu.getMigSlices() == null
                        ? Stream.of(new Device(gpu, null))
                        : gpu.getMigInstances().stream().map(mig -> new Device(gpu, mig)))
                .toList();
    }

    private static void sit(Seat seat, Device device, Identification how) {
        MigInstance mig = device.mig();
        seat.setGpuUuid(device.gpu().getUuid());
        seat.setMig(mig);
        seat.setModel(device.gpu().getModel());
        seat.setMemoryTotalBytes(mig == null ? device.gpu().getMemoryTotalBytes() : mig.getMemoryTotalBytes());
        seat.setIdentifiedBy(how);
        if (mig != null) {
            seat.setNominalShare(
                    (double) mig.getSlices() / requireNonNull(device.gpu().getMigSlices()));
        }
    }
}
