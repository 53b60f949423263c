package org.jobmeter.collector.gpu;

import com.sun.jna.Pointer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The processes on one GPU, and their activity. */
final class Processes {
    // nvmlProcessInfo_t
    static final int PROCESS_MEMORY_OFFSET = 8;
    static final int PROCESS_INSTANCE_OFFSET = 16;
    static final int PROCESS_BYTES = 24;
    static final int PROCESS_V1_BYTES = 16;
    /** Early R535 drivers have a longer struct under the same symbol. */
    private static final int PROCESS_R535_BYTES = 32;

    // nvmlProcessUtilizationSample_t
    static final int SAMPLE_TIME_OFFSET = 8;
    static final int SAMPLE_SM_OFFSET = 16;
    static final int SAMPLE_BYTES = 32;

    private static final byte UNWRITTEN = (byte) 0xA5;
    private static final int MAX_ENTRIES = 1 << 16;

    record Running(
            int pid, @Nullable Long memoryBytes, @Nullable Integer gpuInstanceId) {}

    private interface Listing {
        int call(Pointer device, int[] count, byte[] entries);
    }

    private record Entries(int status, int count, ByteBuffer bytes) {
        int capacity() {
            return bytes.capacity() / PROCESS_R535_BYTES;
        }
    }

    private final Nvml nvml;
    private final List<Listing> newestFirst;
    private final Listing graphics;
    private final Listing mps;
    private final Set<Listing> absent = new HashSet<>();
    private List<Running> mpsClients = List.of();
    private int listCapacity = 8;
    private int sampleCapacity = 8;
    private long sampledUntilMicros = System.currentTimeMillis() * 1000;

    Processes(Nvml nvml) {
        this.nvml = nvml;
        newestFirst = List.of(
                nvml::nvmlDeviceGetComputeRunningProcesses_v3,
                nvml::nvmlDeviceGetComputeRunningProcesses_v2,
                nvml::nvmlDeviceGetComputeRunningProcesses);
        graphics = nvml::nvmlDeviceGetGraphicsRunningProcesses_v3;
        mps = nvml::nvmlDeviceGetMPSComputeRunningProcesses_v3;
    }

    /**
     * Null if the driver does not tell.
     *
     * @param parts the GPU, or its MIG instances: their parent lists processes only to root
     */
    @Nullable
    List<Running> running(List<Pointer> parts) {
        Map<Integer, Running> byPid = new LinkedHashMap<>();
        List<Running> running = new ArrayList<>();
        mpsClients = new ArrayList<>();
        for (Pointer part : parts) {
            Optional<List<Running>> computing = Optional.empty();
            for (int version = 0; version == 0 || absent.contains(newestFirst.get(version - 1)); version++) {
                if (version == newestFirst.size()) {
                    return null;
                }
                computing = list(newestFirst.get(version), part);
            }
            if (computing.isEmpty()) {
                return null;
            }
            // MPS clients exist only behind a server, which is in the first list.
            List<Running> clients =
                    computing.get().isEmpty() ? List.of() : list(mps, part).orElse(List.of());
            mpsClients.addAll(clients);
            for (List<Running> listed :
                    List.of(computing.get(), clients, list(graphics, part).orElse(List.of()))) {
                listed.forEach(process -> byPid.putIfAbsent(process.pid(), process));
            }
            running.addAll(byPid.values());
            byPid.clear();
        }
        return running;
    }

    private Optional<List<Running>> list(Listing listing, Pointer part) {
        if (absent.contains(listing)) {
            return Optional.empty();
        }
        Entries entries = fetch(listing, part, listCapacity, UNWRITTEN);
        listCapacity = entries.capacity();
        if (entries.status() == Nvml.FUNCTION_NOT_FOUND) {
            absent.add(listing);
        }
        return entries.status() == Nvml.SUCCESS ? Optional.of(parse(entries)) : Optional.empty();
    }

    /** Each active process's mean utilization since the last call, in percent. Null if the driver does not tell. */
    @Nullable
    Map<Integer, Double> activity(Pointer device) {
        long since = sampledUntilMicros;
        Entries entries = fetch(
                (gpu, count, bytes) -> nvml.nvmlDeviceGetProcessUtilization(gpu, bytes, count, since),
                device,
                sampleCapacity,
                (byte) 0);
        sampleCapacity = entries.capacity();
        if (entries.status() != Nvml.SUCCESS) {
            return entries.status() == Nvml.NOT_FOUND ? Map.of() : null;
        }
        Map<Integer, DoubleSummaryStatistics> byPid = new HashMap<>();
        long latestPlausibleMicros = (System.currentTimeMillis() + 60_000) * 1000;
        for (int at = 0; at < entries.count() * SAMPLE_BYTES; at += SAMPLE_BYTES) {
            int pid = entries.bytes().getInt(at);
            int percent = entries.bytes().getInt(at + SAMPLE_SM_OFFSET);
            long micros = entries.bytes().getLong(at + SAMPLE_TIME_OFFSET);
            // Drivers claim more entries than they have filled.
            if (pid > 0 && percent >= 0 && percent <= 100 && micros > since && micros < latestPlausibleMicros) {
                byPid.computeIfAbsent(pid, unused -> new DoubleSummaryStatistics())
                        .accept(percent);
                sampledUntilMicros = Math.max(sampledUntilMicros, micros);
            }
        }
        if (!mpsClients.isEmpty() && mpsClients.stream().noneMatch(client -> byPid.containsKey(client.pid()))) {
            return null; // Their work is booked to the server.
        }
        Map<Integer, Double> means = new HashMap<>();
        byPid.forEach((pid, samples) -> means.put(pid, samples.getAverage()));
        return means;
    }

    private static Entries fetch(Listing listing, Pointer device, int firstCapacity, byte filler) {
        int capacity = firstCapacity;
        while (true) {
            byte[] bytes = new byte[capacity * PROCESS_R535_BYTES];
            Arrays.fill(bytes, filler);
            int[] count = {capacity};
            int status = Calls.status(() -> listing.call(device, count, bytes));
            if (status != Nvml.INSUFFICIENT_SIZE || capacity == MAX_ENTRIES) {
                int filled = status == Nvml.SUCCESS ? Math.max(0, Math.min(count[0], capacity)) : 0;
                return new Entries(status, filled, ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder()));
            }
            capacity = Math.min(MAX_ENTRIES, Math.max(2 * capacity, count[0] + 16));
        }
    }

    private static List<Running> parse(Entries entries) {
        List<Running> running = new ArrayList<>();
        ByteBuffer bytes = entries.bytes();
        int stride = stride(entries);
        for (int at = 0; at < entries.count() * stride; at += stride) {
            long memory = bytes.getLong(at + PROCESS_MEMORY_OFFSET);
            int instance = stride == PROCESS_V1_BYTES ? -1 : bytes.getInt(at + PROCESS_INSTANCE_OFFSET);
            running.add(new Running(bytes.getInt(at), memory < 0 ? null : memory, instance < 0 ? null : instance));
        }
        return running;
    }

    /** The size of an entry, told by how far the driver wrote into the marked buffer. */
    private static int stride(Entries entries) {
        byte[] bytes = entries.bytes().array();
        int written = entries.count() * PROCESS_R535_BYTES;
        while (written > 0 && bytes[written - 1] == UNWRITTEN) {
            written--;
        }
        if (written <= entries.count() * PROCESS_V1_BYTES) {
            return PROCESS_V1_BYTES;
        }
        return written <= entries.count() * PROCESS_BYTES ? PROCESS_BYTES : PROCESS_R535_BYTES;
    }
}
