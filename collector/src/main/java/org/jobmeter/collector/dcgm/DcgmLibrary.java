package org.jobmeter.collector.dcgm;

import com.sun.jna.Library;
import com.sun.jna.Pointer;

/** The part of DCGM that is used, which is the same in versions 3 and 4. Handles and group ids are pointer-sized. */
interface DcgmLibrary extends Library {
    int OK = 0;
    int MOST_GPUS = 32;

    /** The kinds of entity. */
    int GPU = 1;

    int GPU_INSTANCE = 4;

    int EMPTY_GROUP = 1;
    int CACHED = 0;
    int LIVE = 1;
    short UUID_FIELD = 54;

    /** dcgmConnectV2Params_t is four ints: version, persistAfterDisconnect, timeoutMs, addressIsUnixSocket. */
    int CONNECT_VERSION = 0x02000010;

    int dcgmInit();

    int dcgmShutdown();

    int dcgmConnect_v2(String address, int[] parameters, long[] handle);

    int dcgmDisconnect(long handle);

    int dcgmGetAllSupportedDevices(long handle, int[] ids, int[] count);

    int dcgmGetGpuInstanceHierarchy(long handle, byte[] hierarchy);

    int dcgmGroupCreate(long handle, int type, String name, long[] group);

    int dcgmGroupAddEntity(long handle, long group, int kind, int id);

    int dcgmFieldGroupCreate(long handle, int count, short[] fields, String name, long[] fieldGroup);

    int dcgmWatchFields(long handle, long group, long fieldGroup, long periodMicros, double keepSeconds, int keep);

    int dcgmEntitiesGetLatestValues(
            long handle, int[] entities, int entityCount, short[] fields, int fieldCount, int flags, Pointer values);
}
