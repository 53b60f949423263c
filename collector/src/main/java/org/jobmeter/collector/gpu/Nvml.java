package org.jobmeter.collector.gpu;

import com.sun.jna.Library;
import com.sun.jna.Pointer;
import com.sun.jna.Structure;
import com.sun.jna.Structure.FieldOrder;
import com.sun.jna.ptr.PointerByReference;

/**
 * The part of NVML that is used. Versioned symbols are spelled out, since the header hides them behind macros. Each
 * is looked up on its first call, and one that the driver lacks throws {@link UnsatisfiedLinkError}.
 */
public interface Nvml extends Library {
    int SUCCESS = 0;
    int NOT_FOUND = 6;
    int INSUFFICIENT_SIZE = 7;
    int FUNCTION_NOT_FOUND = 13;
    int GPU_IS_LOST = 15;

    int TEXT_BYTES = 96;

    int nvmlInit_v2();

    int nvmlShutdown();

    int nvmlSystemGetDriverVersion(byte[] version, int length);

    int nvmlDeviceGetCount_v2(int[] count);

    int nvmlDeviceGetHandleByIndex_v2(int index, PointerByReference device);

    int nvmlDeviceGetUUID(Pointer device, byte[] uuid, int length);

    int nvmlDeviceGetName(Pointer device, byte[] name, int length);

    int nvmlDeviceGetMinorNumber(Pointer device, int[] minor);

    int nvmlDeviceGetComputeMode(Pointer device, int[] mode);

    int nvmlDeviceGetCudaComputeCapability(Pointer device, int[] major, int[] minor);

    int nvmlDeviceGetTotalEnergyConsumption(Pointer device, long[] millijoules);

    int nvmlDeviceGetPowerUsage(Pointer device, int[] milliwatts);

    int nvmlDeviceGetUtilizationRates(Pointer device, Utilization utilization);

    int nvmlDeviceGetMemoryInfo(Pointer device, MemoryV1 memory);

    int nvmlDeviceGetMemoryInfo_v2(Pointer device, MemoryV2 memory);

    int nvmlDeviceGetComputeRunningProcesses(Pointer device, int[] count, byte[] processes);

    int nvmlDeviceGetComputeRunningProcesses_v2(Pointer device, int[] count, byte[] processes);

    int nvmlDeviceGetComputeRunningProcesses_v3(Pointer device, int[] count, byte[] processes);

    int nvmlDeviceGetMPSComputeRunningProcesses_v3(Pointer device, int[] count, byte[] processes);

    int nvmlDeviceGetProcessUtilization(Pointer device, byte[] samples, int[] count, long sinceMicros);

    int nvmlDeviceGetMigMode(Pointer device, int[] current, int[] pending);

    int nvmlDeviceGetMaxMigDeviceCount(Pointer device, int[] count);

    int nvmlDeviceGetMigDeviceHandleByIndex(Pointer device, int index, PointerByReference instance);

    int nvmlDeviceGetGpuInstanceId(Pointer instance, int[] id);

    int nvmlDeviceGetComputeInstanceId(Pointer instance, int[] id);

    int nvmlDeviceGetAttributes_v2(Pointer instance, Attributes attributes);

    /** nvmlUtilization_t. */
    @FieldOrder({"gpu", "memory"})
    class Utilization extends Structure {
        public int gpu;
        public int memory;
    }

    /** nvmlMemory_t, whose {@code used} includes the driver's reservation. */
    @FieldOrder({"total", "free", "used"})
    class MemoryV1 extends Structure {
        public long total;
        public long free;
        public long used;
    }

    /** nvmlMemory_v2_t. */
    @FieldOrder({"version", "total", "reserved", "free", "used"})
    class MemoryV2 extends Structure {
        public int version = 0x02000028;
        public long total;
        public long reserved;
        public long free;
        public long used;
    }

    /** nvmlDeviceAttributes_t. */
    @FieldOrder({
        "multiprocessorCount",
        "sharedCopyEngineCount",
        "sharedDecoderCount",
        "sharedEncoderCount",
        "sharedJpegCount",
        "sharedOfaCount",
        "gpuInstanceSliceCount",
        "computeInstanceSliceCount",
        "memorySizeMB"
    })
    class Attributes extends Structure {
        public int multiprocessorCount;
        public int sharedCopyEngineCount;
        public int sharedDecoderCount;
        public int sharedEncoderCount;
        public int sharedJpegCount;
        public int sharedOfaCount;
        public int gpuInstanceSliceCount;
        public int computeInstanceSliceCount;
        public long memorySizeMB;
    }
}
