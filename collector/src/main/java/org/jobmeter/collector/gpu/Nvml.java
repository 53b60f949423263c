package org.jobmeter.collector.gpu;

import com.sun.jna.Library;
import com.sun.jna.Pointer;
import com.sun.jna.Structure;
import com.sun.jna.Structure.FieldOrder;
import com.sun.jna.ptr.PointerByReference;
import org.jspecify.annotations.Nullable;

/**
 * The part of NVML that is used. Versioned symbols are spelled out, since the header hides them behind macros. Each
 * is looked up on its first call, and one that the driver lacks throws {@link UnsatisfiedLinkError}.
 */
public interface Nvml extends Library {
    int SUCCESS = 0;
    int NO_PERMISSION = 4;
    int NOT_FOUND = 6;
    int INSUFFICIENT_SIZE = 7;
    int DRIVER_NOT_LOADED = 9;
    int FUNCTION_NOT_FOUND = 13;
    int GPU_IS_LOST = 15;
    int RESET_REQUIRED = 16;
    int VERSION_MISMATCH = 18;

    int TEXT_BYTES = 96;

    // The structs of every poll are plain arrays, which cost JNA far less. These are their lengths and places.
    int UTILIZATION_INTS = 2;
    int MEMORY_V1_LONGS = 3;
    int MEMORY_V1_USED = 2;
    int MEMORY_V2_LONGS = 5;
    int MEMORY_V2_TOTAL = 1;
    int MEMORY_V2_USED = 4;
    int MEMORY_V2 = 0x02000028;

    int nvmlInit_v2();

    int nvmlShutdown();

    int nvmlSystemGetDriverVersion(byte[] version, int length);

    int nvmlSystemGetNVMLVersion(byte[] version, int length);

    int nvmlDeviceGetCount_v2(int[] count);

    int nvmlDeviceGetHandleByIndex_v2(int index, PointerByReference device);

    int nvmlDeviceGetUUID(Pointer device, byte[] uuid, int length);

    int nvmlDeviceGetName(Pointer device, byte[] name, int length);

    int nvmlDeviceGetMinorNumber(Pointer device, int[] minor);

    int nvmlDeviceGetComputeMode(Pointer device, int[] mode);

    int nvmlDeviceGetCudaComputeCapability(Pointer device, int[] major, int[] minor);

    int nvmlDeviceGetTotalEnergyConsumption(Pointer device, long[] millijoules);

    int nvmlDeviceGetPowerUsage(Pointer device, int[] milliwatts);

    int nvmlDeviceGetUtilizationRates(Pointer device, int[] utilization);

    int nvmlDeviceGetMemoryInfo(Pointer device, long[] memory);

    int nvmlDeviceGetMemoryInfo_v2(Pointer device, long[] memory);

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

    int nvmlDeviceGetPciInfo_v3(Pointer device, PciInfo pci);

    int nvmlDeviceGetGraphicsRunningProcesses_v3(Pointer device, int[] count, byte[] processes);

    int nvmlDeviceGetSamples(
            Pointer device, int type, long sinceMicros, int[] valueType, int[] count, long @Nullable [] samples);

    int nvmlDeviceGetTemperature(Pointer device, int sensor, int[] celsius);

    int nvmlDeviceGetEnforcedPowerLimit(Pointer device, int[] milliwatts);

    int nvmlDeviceGetCurrentClocksEventReasons(Pointer device, long[] bits);

    int nvmlDeviceGetCurrentClocksThrottleReasons(Pointer device, long[] bits);

    int nvmlDeviceGetTotalEccErrors(Pointer device, int kind, int counter, long[] count);

    int nvmlEventSetCreate(PointerByReference set);

    int nvmlDeviceRegisterEvents(Pointer device, long types, Pointer set);

    int nvmlEventSetWait_v2(Pointer set, long[] event, int timeoutMs);

    int nvmlEventSetFree(Pointer set);

    int nvmlGpmQueryDeviceSupport(Pointer device, int[] support);

    int nvmlGpmSampleAlloc(PointerByReference sample);

    int nvmlGpmSampleFree(Pointer sample);

    int nvmlGpmSampleGet(Pointer device, Pointer sample);

    int nvmlGpmMigSampleGet(Pointer device, int gpuInstanceId, Pointer sample);

    int nvmlGpmMetricsGet(Pointer request);

    /** nvmlPciInfo_t. */
    @FieldOrder({"busIdLegacy", "domain", "bus", "device", "pciDeviceId", "pciSubSystemId", "busId"})
    class PciInfo extends Structure {
        public byte[] busIdLegacy = new byte[16];
        public int domain;
        public int bus;
        public int device;
        public int pciDeviceId;
        public int pciSubSystemId;
        public byte[] busId = new byte[32];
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
