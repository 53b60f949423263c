package org.jobmeter.collector.gpu;

import com.sun.jna.Pointer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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

    private record Entries(int status, int count, ByteBuffer bytes) {}

    private final Nvml nvml;
    private final Pointer device;
    private final List<Listing> newestFirst;
    private List<Running> mpsClients = List.of();
    private int version;
    private int capacity = 16;
    private long sampledUntilMicros = System.currentTimeMillis() * 1000;

    Processes(Nvml nvml, Pointer device) {
        this.nvml = nvml;
        this.device = device;
        newestFirst = List.of(
                nvml::nvmlDeviceGetComputeRunningProcesses_v3,
                nvml::nvmlDeviceGetComputeRunningProcesses_v2,
                nvml::nvmlDeviceGetComputeRunningProcesses);
    }

    /** Null if the driver does not tell. */
    @Nullable
    List<Running> running() {
        Entries entries = fetch(newestFirst.get(version), UNWRITTEN);
        while (entries.status() == Nvml.FUNCTION_NOT_FOUND && version < newestFirst.size() - 1) {
            entries = fetch(newestFirst.get(++version), UNWRITTEN);
        }
        if (entries.status() != Nvml.SUCCESS) {
            return null;
        }
        List<Running> running = parse(entries);
        mpsClients = List.of();
        if (!running.isEmpty()) { // MPS clients exist only behind a server, which is in the first list.
            mpsClients = parse(fetch(nvml::nvmlDeviceGetMPSComputeRunningProcesses_v3, UNWRITTEN));
            mpsClients.stream()
                    .filter(client -> running.stream().noneMatch(other -> other.pid() == client.pid()))
                    .forEach(running::add);
        }
        return running;
    }

    /** Each active process's mean utilization since the last call, in percent. Null if the driver does not tell. */
    @Nullable
    Map<Integer, Double> activity() {
        long since = sampledUntilMicros;
        Entries entries =
                fetch((gpu, count, bytes) -> nvml.nvmlDeviceGetProcessUtilization(gpu, bytes, count, since), (byte) 0);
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

    private Entries fetch(Listing listing, byte filler) {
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
