/*
 * A stand-in for libnvidia-ml.so.1, for tests. Every call reads the file gpus.txt beside the library:
 *
 *   gpu UUID MINOR WATTS UTILIZATION USED_BYTES STATE      STATE is ok, lost or counterless
 *   mig GPU INSTANCE_ID SLICES
 *   process GPU PID BYTES UTILIZATION INSTANCE_ID          INSTANCE_ID is -1 without MIG, and -2 for an MPS client
 *
 * GPU is a place among the gpu lines, from 0. A GPU's counter is its watts times the milliseconds since EPOCH_MS.
 * Without the file the driver is not loaded.
 *
 * -include nvml.h    takes NVIDIA's own types, and has the compiler check each function against its prototype
 * -DOLD_DRIVER       leaves out the symbols that came with version 450 and later
 * -DPADDED_PROCESSES gives the process list the longer entries of early R535 drivers
 */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#ifndef NVML_API_VERSION
typedef int nvmlReturn_t;
typedef int nvmlComputeMode_t;
typedef void *nvmlDevice_t;
typedef struct { unsigned gpu, memory; } nvmlUtilization_t;
typedef struct { unsigned long long total, free, used; } nvmlMemory_t;
typedef struct { unsigned version; unsigned long long total, reserved, free, used; } nvmlMemory_v2_t;
typedef struct { unsigned pid; unsigned long long usedGpuMemory; } nvmlProcessInfo_v1_t;
typedef struct {
    unsigned pid;
    unsigned long long usedGpuMemory;
    unsigned gpuInstanceId, computeInstanceId;
} nvmlProcessInfo_t;
typedef struct {
    unsigned pid;
    unsigned long long timeStamp;
    unsigned smUtil, memUtil, encUtil, decUtil;
} nvmlProcessUtilizationSample_t;
typedef struct {
    unsigned engines[6], gpuInstanceSliceCount, computeInstanceSliceCount;
    unsigned long long memorySizeMB;
} nvmlDeviceAttributes_t;
#endif

enum { OK = 0, INVALID = 2, UNSUPPORTED = 3, NOT_FOUND = 6, TOO_SMALL = 7, NO_DRIVER = 9, LOST = 15, BAD_VERSION = 25 };
enum { MOST = 256, MIG_HANDLES = 1000, SAMPLE_CAPACITY = 100 };
#define EPOCH_MS 1700000000000ULL
#define TOTAL_BYTES (80ULL << 30)
#define RESERVED_BYTES (479ULL << 20)

static __thread struct { char uuid[64], state[16]; unsigned minor, watts, busy; unsigned long long used; } gpus[MOST];
static __thread struct { unsigned gpu, id, slices; } migs[MOST];
static __thread struct { unsigned gpu, pid, busy; int instance; unsigned long long bytes; } processes[MOST];
static __thread unsigned gpu_count, mig_count, process_count;

static int load(void) {
    char path[4096], line[256];
    Dl_info self;
    dladdr((void *) load, &self);
    snprintf(path, sizeof path, "%.*sgpus.txt", (int) (strrchr(self.dli_fname, '/') + 1 - self.dli_fname), self.dli_fname);
    FILE *file = fopen(path, "re");
    if (!file) return NO_DRIVER;
    gpu_count = mig_count = process_count = 0;
    while (fgets(line, sizeof line, file)) {
        __typeof__(&gpus[0]) g = &gpus[gpu_count];
        __typeof__(&migs[0]) m = &migs[mig_count];
        __typeof__(&processes[0]) p = &processes[process_count];
        gpu_count += sscanf(line, "gpu %63s %u %u %u %llu %15s", g->uuid, &g->minor, &g->watts, &g->busy, &g->used, g->state) == 6;
        mig_count += sscanf(line, "mig %u %u %u", &m->gpu, &m->id, &m->slices) == 3;
        process_count += sscanf(line, "process %u %u %llu %u %d", &p->gpu, &p->pid, &p->bytes, &p->busy, &p->instance) == 5;
    }
    fclose(file);
    return OK;
}

/* Declares i as the device's place, or returns the reason why it has none. */
#define DEVICE(device) \
    unsigned i = (uintptr_t) device - 1; \
    if (load()) return NO_DRIVER; \
    if (i >= gpu_count) return INVALID; \
    if (!strcmp(gpus[i].state, "lost")) return LOST

#define INSTANCE(device) \
    unsigned i = (uintptr_t) device - MIG_HANDLES; \
    if (load() || i >= mig_count) return INVALID

static unsigned long long now_micros(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return now.tv_sec * 1000000ULL + now.tv_nsec / 1000;
}

static int has_mig(unsigned gpu) {
    for (unsigned m = 0; m < mig_count; m++)
        if (migs[m].gpu == gpu) return 1;
    return 0;
}

static int list_processes(nvmlDevice_t device, unsigned *count, void *entries, size_t stride, int mps) {
    DEVICE(device);
    unsigned capacity = *count;
    *count = 0;
    for (unsigned p = 0; p < process_count; p++) {
        if (processes[p].gpu != i || (processes[p].instance == -2) != mps) continue;
        if (*count < capacity) {
            nvmlProcessInfo_t entry[2] = {{processes[p].pid, processes[p].bytes, processes[p].instance, -1U}};
            memcpy((char *) entries + *count * stride, entry, stride);
        }
        ++*count;
    }
    return *count > capacity ? TOO_SMALL : OK;
}

nvmlReturn_t nvmlInit_v2(void) { return load(); }

nvmlReturn_t nvmlShutdown(void) { return OK; }

nvmlReturn_t nvmlSystemGetDriverVersion(char *version, unsigned length) {
    snprintf(version, length, "590.48.01");
    return OK;
}

nvmlReturn_t nvmlDeviceGetCount_v2(unsigned *count) {
    int status = load();
    *count = gpu_count;
    return status;
}

nvmlReturn_t nvmlDeviceGetHandleByIndex_v2(unsigned index, nvmlDevice_t *device) {
    *device = (nvmlDevice_t) (uintptr_t) (index + 1);
    DEVICE(*device);
    return OK;
}

nvmlReturn_t nvmlDeviceGetUUID(nvmlDevice_t device, char *uuid, unsigned length) {
    if ((uintptr_t) device >= MIG_HANDLES) {
        INSTANCE(device);
        snprintf(uuid, length, "MIG-%u-%u", migs[i].gpu, migs[i].id);
        return OK;
    }
    DEVICE(device);
    snprintf(uuid, length, "%s", gpus[i].uuid);
    return OK;
}

nvmlReturn_t nvmlDeviceGetName(nvmlDevice_t device, char *name, unsigned length) {
    DEVICE(device);
    snprintf(name, length, "NVIDIA H100 80GB HBM3");
    return OK;
}

nvmlReturn_t nvmlDeviceGetMinorNumber(nvmlDevice_t device, unsigned *minor) {
    DEVICE(device);
    *minor = gpus[i].minor;
    return OK;
}

/* A GPU with an odd minor number is in exclusive-process mode. */
nvmlReturn_t nvmlDeviceGetComputeMode(nvmlDevice_t device, nvmlComputeMode_t *mode) {
    DEVICE(device);
    *mode = gpus[i].minor % 2 * 3;
    return OK;
}

nvmlReturn_t nvmlDeviceGetCudaComputeCapability(nvmlDevice_t device, int *major, int *minor) {
    DEVICE(device);
    *major = 9;
    *minor = 0;
    return OK;
}

nvmlReturn_t nvmlDeviceGetTotalEnergyConsumption(nvmlDevice_t device, unsigned long long *millijoules) {
    DEVICE(device);
    if (!strcmp(gpus[i].state, "counterless")) return UNSUPPORTED;
    *millijoules = gpus[i].watts * (now_micros() / 1000 - EPOCH_MS);
    return OK;
}

nvmlReturn_t nvmlDeviceGetPowerUsage(nvmlDevice_t device, unsigned *milliwatts) {
    DEVICE(device);
    *milliwatts = gpus[i].watts * 1000;
    return OK;
}

nvmlReturn_t nvmlDeviceGetUtilizationRates(nvmlDevice_t device, nvmlUtilization_t *rates) {
    DEVICE(device);
    if (has_mig(i)) return UNSUPPORTED;
    rates->gpu = gpus[i].busy;
    rates->memory = gpus[i].busy / 2;
    return OK;
}

nvmlReturn_t nvmlDeviceGetMemoryInfo(nvmlDevice_t device, nvmlMemory_t *memory) {
    DEVICE(device);
    memory->total = TOTAL_BYTES;
    memory->used = gpus[i].used + RESERVED_BYTES;
    memory->free = memory->total - memory->used;
    return OK;
}

nvmlReturn_t nvmlDeviceGetComputeRunningProcesses(nvmlDevice_t device, unsigned *count, nvmlProcessInfo_v1_t *list) {
    return list_processes(device, count, list, sizeof *list, 0);
}

#ifndef OLD_DRIVER
nvmlReturn_t nvmlDeviceGetMemoryInfo_v2(nvmlDevice_t device, nvmlMemory_v2_t *memory) {
    DEVICE(device);
    if (memory->version != (sizeof *memory | 2 << 24)) return BAD_VERSION;
    memory->total = TOTAL_BYTES;
    memory->reserved = RESERVED_BYTES;
    memory->used = gpus[i].used;
    memory->free = TOTAL_BYTES - RESERVED_BYTES - memory->used;
    return OK;
}

nvmlReturn_t nvmlDeviceGetComputeRunningProcesses_v3(nvmlDevice_t device, unsigned *count, nvmlProcessInfo_t *list) {
#ifdef PADDED_PROCESSES
    return list_processes(device, count, list, sizeof *list + 8, 0);
#else
    return list_processes(device, count, list, sizeof *list, 0);
#endif
}

nvmlReturn_t nvmlDeviceGetMPSComputeRunningProcesses_v3(nvmlDevice_t device, unsigned *count, nvmlProcessInfo_t *list) {
    return list_processes(device, count, list, sizeof *list, 1);
}

/* Like some real drivers, it claims its whole capacity and leaves nonsense in the entries that it did not fill. */
nvmlReturn_t nvmlDeviceGetProcessUtilization(
        nvmlDevice_t device, nvmlProcessUtilizationSample_t *samples, unsigned *count, unsigned long long since) {
    DEVICE(device);
    if (has_mig(i)) return UNSUPPORTED;
    unsigned capacity = *count, filled = 0;
    *count = SAMPLE_CAPACITY;
    if (capacity < SAMPLE_CAPACITY) return TOO_SMALL;
    unsigned long long at = now_micros() > since ? now_micros() : since + 1;
    for (unsigned p = 0; p < process_count && filled < SAMPLE_CAPACITY - 1; p++)
        if (processes[p].gpu == i && processes[p].busy)
            samples[filled++] = (nvmlProcessUtilizationSample_t) {processes[p].pid, at, processes[p].busy, 0, 0, 0};
    if (!filled) return NOT_FOUND;
    samples[filled] = (nvmlProcessUtilizationSample_t) {samples[0].pid, at, 32765, 0, 0, 0};
    return OK;
}

nvmlReturn_t nvmlDeviceGetMigMode(nvmlDevice_t device, unsigned *current, unsigned *pending) {
    DEVICE(device);
    *current = *pending = has_mig(i);
    return OK;
}

nvmlReturn_t nvmlDeviceGetMaxMigDeviceCount(nvmlDevice_t device, unsigned *count) {
    DEVICE(device);
    *count = 7;
    return OK;
}

nvmlReturn_t nvmlDeviceGetMigDeviceHandleByIndex(nvmlDevice_t device, unsigned slot, nvmlDevice_t *instance) {
    DEVICE(device);
    for (unsigned m = 0; m < mig_count; m++) {
        if (migs[m].gpu == i && slot-- == 0) {
            *instance = (nvmlDevice_t) (uintptr_t) (MIG_HANDLES + m);
            return OK;
        }
    }
    return NOT_FOUND;
}

nvmlReturn_t nvmlDeviceGetGpuInstanceId(nvmlDevice_t device, unsigned *id) {
    INSTANCE(device);
    *id = migs[i].id;
    return OK;
}

nvmlReturn_t nvmlDeviceGetComputeInstanceId(nvmlDevice_t device, unsigned *id) {
    INSTANCE(device);
    *id = 0;
    return OK;
}

nvmlReturn_t nvmlDeviceGetAttributes_v2(nvmlDevice_t device, nvmlDeviceAttributes_t *attributes) {
    INSTANCE(device);
    memset(attributes, 0, sizeof *attributes);
    attributes->gpuInstanceSliceCount = attributes->computeInstanceSliceCount = migs[i].slices;
    attributes->memorySizeMB = migs[i].slices * 10240;
    return OK;
}
#endif
