package org.jobmeter.collector.dcgm;

import com.sun.jna.Native;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jobmeter.collector.dcgm.FieldValues.Entity;
import org.jobmeter.schemas.Failure;
import org.jspecify.annotations.Nullable;

/** One connection to nv-hostengine. Its groups and watches end with it. */
final class Engine {
    private static final int TIMEOUT_MS = 500;

    // dcgmMigHierarchy_v2
    private static final int HIERARCHY_VERSION = 0x02011f08;
    private static final int HIERARCHY_BYTES = 73_480;
    private static final int ENTRIES_OFFSET = 8;
    private static final int ENTRY_BYTES = 164;
    private static final int PARENT_ID_OFFSET = 12;
    private static final int GPU_INSTANCE_ID_OFFSET = 148;

    /** What an entity is to NVML. */
    record Part(String gpuUuid, @Nullable Integer gpuInstanceId) {}

    private final DcgmLibrary dcgm;
    private final long handle;

    private Engine(DcgmLibrary dcgm, long handle) {
        this.dcgm = dcgm;
        this.handle = handle;
    }

    /** An address that begins with a slash is a Unix socket. Throws a {@link Failure} that gives the reason. */
    static Engine open(String library, String address) {
        DcgmLibrary dcgm = Native.load(library, DcgmLibrary.class);
        check("start", dcgm.dcgmInit());
        long[] handle = new long[1];
        int[] parameters = {DcgmLibrary.CONNECT_VERSION, 0, TIMEOUT_MS, address.startsWith("/") ? 1 : 0};
        int status = dcgm.dcgmConnect_v2(address, parameters, handle);
        if (status != DcgmLibrary.OK) {
            dcgm.dcgmShutdown();
        }
        check("reach nv-hostengine at " + address, status);
        return new Engine(dcgm, handle[0]);
    }

    static void check(String action, int status) {
        if (status != DcgmLibrary.OK) {
            throw new Failure("DCGM cannot " + action + " (status " + status + ")");
        }
    }

    /** DCGM numbers GPUs and instances in its own way, so they are joined to NVML's by UUID. */
    Map<Entity, Part> parts() {
        int[] ids = new int[DcgmLibrary.MOST_GPUS];
        int[] count = new int[1];
        check("list the GPUs", dcgm.dcgmGetAllSupportedDevices(handle, ids, count));
        List<Entity> gpus = IntStream.of(ids)
                .limit(count[0])
                .mapToObj(id -> new Entity(DcgmLibrary.GPU, id))
                .toList();
        Map<Entity, Part> parts = new LinkedHashMap<>();
        fetch(new FieldValues(gpus, DcgmLibrary.UUID_FIELD), DcgmLibrary.LIVE)
                .forEach(uuid -> parts.put(uuid.entity(), new Part(uuid.text(), null)));
        ByteBuffer mig = ByteBuffer.allocate(HIERARCHY_BYTES).order(ByteOrder.nativeOrder());
        boolean listed = dcgm.dcgmGetGpuInstanceHierarchy(
                        handle, mig.putInt(0, HIERARCHY_VERSION).array())
                == DcgmLibrary.OK;
        for (int entry = 0; listed && entry < mig.getInt(Integer.BYTES); entry++) {
            int at = ENTRIES_OFFSET + entry * ENTRY_BYTES;
            Part parent = parts.get(new Entity(DcgmLibrary.GPU, mig.getInt(at + PARENT_ID_OFFSET)));
            if (mig.getInt(at) == DcgmLibrary.GPU_INSTANCE && parent != null) {
                parts.put(
                        new Entity(DcgmLibrary.GPU_INSTANCE, mig.getInt(at + Integer.BYTES)),
                        new Part(parent.gpuUuid(), mig.getInt(at + GPU_INSTANCE_ID_OFFSET)));
            }
        }
        return parts;
    }

    /** Has the engine measure the fields. Each is watched alone, since a GPU without one refuses its whole group. */
    void watch(Collection<Entity> entities, short[] fields, Duration period) {
        // Field groups' names are unique on an engine.
        String name = "jobmeter-" + UUID.randomUUID();
        long[] group = new long[1];
        check("make a group", dcgm.dcgmGroupCreate(handle, DcgmLibrary.EMPTY_GROUP, name, group));
        entities.forEach(
                entity -> check("fill a group", dcgm.dcgmGroupAddEntity(handle, group[0], entity.kind(), entity.id())));
        int status = DcgmLibrary.OK;
        boolean any = false;
        for (short field : fields) {
            long[] fieldGroup = new long[1];
            check(
                    "make a field group",
                    dcgm.dcgmFieldGroupCreate(handle, 1, new short[] {field}, name + field, fieldGroup));
            status = dcgm.dcgmWatchFields(handle, group[0], fieldGroup[0], period.toNanos() / 1000, 0, 2);
            any |= status == DcgmLibrary.OK;
        }
        check("profile the GPUs", any ? DcgmLibrary.OK : status);
    }

    List<FieldValues.Value> fetch(FieldValues values, int flags) {
        return values.fetch(dcgm, handle, flags);
    }

    void close() {
        dcgm.dcgmDisconnect(handle);
        dcgm.dcgmShutdown();
    }
}
