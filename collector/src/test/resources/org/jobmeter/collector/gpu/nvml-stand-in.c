/*
 * A stand-in for libnvidia-ml.so.1, for tests. Every call reads the file gpus.txt beside the library:
 *
 *   gpu UUID MINOR WATTS UTILIZATION USED_BYTES STATE      STATE is ok, lost, refused or counterless
 *   mig GPU INSTANCE_ID SLICES
 *   process GPU PID BYTES UTILIZATION INSTANCE_ID          INSTANCE_ID is -1 without MIG, -2 for an MPS client, -3 for graphics
 *   health GPU CELSIUS THROTTLE_BITS CORRECTED UNCORRECTED  without it a GPU is at 40 degrees and idle, with ECC off
 *   xid GPU CODE                                           an event, for the sets that were made before the line came
 *   burst GPU UTILIZATION                                  one in four of the buffered samples has this value
 *   gpm GPU INSTANCE_ID SM_PERCENT                         the GPU has GPM
 *   module VERSION                                         the kernel module's, if it is not the library's
 *   epoch MILLISECONDS                                     when the counters began, if not at EPOCH_MS
 *   hang                                                   calls do not return while this line is there
 *
 * GPU is a place among the gpu lines, from 0. A GPU's counter is its watts times the milliseconds since EPOCH_MS.
 * Without the file the driver is not loaded. The file attached exists from nvmlInit until nvmlShutdown, and stays if
 * anything was not freed.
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
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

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
typedef int nvmlSamplingType_t, nvmlValueType_t, nvmlTemperatureSensors_t, nvmlMemoryErrorType_t, nvmlEccCounterType_t;
typedef void *nvmlEventSet_t, *nvmlGpmSample_t;
typedef struct { unsigned long long timeStamp; union { double dVal; unsigned uiVal; } sampleValue; } nvmlSample_t;
typedef struct { char busIdLegacy[16]; unsigned numbers[5]; char busId[32]; } nvmlPciInfo_t;
typedef struct { nvmlDevice_t device; unsigned long long eventType, eventData; unsigned instances[2]; } nvmlEventData_t;
typedef struct { unsigned version, isSupportedDevice; } nvmlGpmSupport_t;
typedef struct {
    unsigned version, numMetrics;
    nvmlGpmSample_t sample1, sample2;
    struct { unsigned metricId; int nvmlReturn; double value; char *info[3]; } metrics[333];
} nvmlGpmMetricsGet_t;
#endif

enum { OK = 0, INVALID = 2, UNSUPPORTED = 3, NO_PERMISSION = 4, NOT_FOUND = 6, TOO_SMALL = 7, NO_DRIVER = 9 };
enum { TIMEOUT = 10, LOST = 15, MISMATCH = 18, BAD_VERSION = 25 };
enum { COMPUTE = -1, MPS = -2, GRAPHICS = -3 };
enum { MOST = 256, MIG_HANDLES = 1000, SAMPLE_CAPACITY = 100, BUFFERED = 120 };
#ifndef VERSION
#define VERSION "590.48.01"
#endif
#define EPOCH_MS 1700000000000ULL
#define TOTAL_BYTES (80ULL << 30)
#define RESERVED_BYTES (479ULL << 20)

static struct {
    char uuid[64], state[16];
    unsigned minor, watts, busy, burst, celsius, has_ecc;
    unsigned long long used, throttle, errors[2];
} gpus[MOST];
static struct { unsigned gpu, id, slices; } migs[MOST];
static struct { unsigned gpu, pid, busy; int instance; unsigned long long bytes; } processes[MOST];
static struct { unsigned gpu, code; } xids[MOST];
static struct { unsigned gpu; int instance; double percent; } gpms[MOST];
static unsigned gpu_count, mig_count, process_count, xid_count, gpm_count, hangs, allocated;
static unsigned long long epoch_ms;
static char module[32];

static const char *beside(const char *name) {
    static char path[4096], *end;
    Dl_info self;
    if (!end && dladdr((void *) beside, &self)) end = strrchr(strcpy(path, self.dli_fname), '/') + 1;
    strcpy(end, name);
    return path;
}

static void parse(FILE *file) {
    char line[256];
    gpu_count = mig_count = process_count = xid_count = gpm_count = hangs = 0;
    epoch_ms = EPOCH_MS;
    strcpy(module, VERSION);
    memset(gpus, 0, sizeof gpus);
    while (fgets(line, sizeof line, file)) {
        __typeof__(&gpus[0]) g = &gpus[gpu_count];
        __typeof__(&migs[0]) m = &migs[mig_count];
        __typeof__(&processes[0]) p = &processes[process_count];
        __typeof__(&gpms[0]) c = &gpms[gpm_count];
        gpu_count += sscanf(line, "gpu %63s %u %u %u %llu %15s", g->uuid, &g->minor, &g->watts, &g->busy, &g->used, g->state) == 6;
        mig_count += sscanf(line, "mig %u %u %u", &m->gpu, &m->id, &m->slices) == 3;
        process_count += sscanf(line, "process %u %u %llu %u %d", &p->gpu, &p->pid, &p->bytes, &p->busy, &p->instance) == 5;
        xid_count += sscanf(line, "xid %u %u", &xids[xid_count].gpu, &xids[xid_count].code) == 2;
        gpm_count += sscanf(line, "gpm %u %d %lf", &c->gpu, &c->instance, &c->percent) == 3;
        g = &gpus[(unsigned) atoi(line + strcspn(line, " ")) % MOST];
        g->has_ecc |= sscanf(line, "health %*u %u %llu %llu %llu", &g->celsius, &g->throttle, g->errors, g->errors + 1) == 4;
        sscanf(line, "burst %*u %u", &g->burst);
        sscanf(line, "module %31s", module);
        sscanf(line, "epoch %llu", &epoch_ms);
        hangs |= !strcmp(line, "hang\n");
    }
}

static int load(void) {
    static struct stat parsed;
    do {
        struct stat now;
        if (stat(beside("gpus.txt"), &now)) return NO_DRIVER;
        if (now.st_ino == parsed.st_ino && !memcmp(&now.st_mtim, &parsed.st_mtim, sizeof now.st_mtim)) continue;
        FILE *file = fopen(beside("gpus.txt"), "re");
        if (!file) return NO_DRIVER;
        fstat(fileno(file), &parsed);
        parse(file);
        fclose(file);
    } while (hangs && !usleep(10000));
    return strcmp(module, VERSION) ? MISMATCH : OK;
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

/* Under MIG the processes are listed by instance: on the parent that needs privilege. */
static int list_processes(nvmlDevice_t device, unsigned *count, void *entries, size_t stride, int kind) {
    if ((uintptr_t) device >= MIG_HANDLES) {
        INSTANCE(device);
        device = (nvmlDevice_t) (uintptr_t) (migs[i].gpu + 1);
        kind = kind == COMPUTE ? (int) migs[i].id : kind;
    } else if (has_mig((uintptr_t) device - 1)) {
        return NO_PERMISSION;
    }
    DEVICE(device);
    unsigned capacity = *count;
    *count = 0;
    for (unsigned p = 0; p < process_count; p++) {
        if (processes[p].gpu != i || processes[p].instance != kind) continue;
        if (*count < capacity) {
            nvmlProcessInfo_t entry[2] = {{processes[p].pid, processes[p].bytes, kind < 0 ? -1 : kind, -1U}};
            memcpy((char *) entries + *count * stride, entry, stride);
        }
        ++*count;
    }
    return *count > capacity ? TOO_SMALL : OK;
}

nvmlReturn_t nvmlInit_v2(void) {
    int status = load();
    FILE *mark = status ? NULL : fopen(beside("attached"), "we");
    if (mark) fclose(mark);
    return status;
}

nvmlReturn_t nvmlShutdown(void) {
    if (!allocated) unlink(beside("attached"));
    return OK;
}

nvmlReturn_t nvmlSystemGetDriverVersion(char *version, unsigned length) {
    snprintf(version, length, "%s", module);
    return OK;
}

nvmlReturn_t nvmlSystemGetNVMLVersion(char *version, unsigned length) {
    snprintf(version, length, "13." VERSION);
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
    return strcmp(gpus[i].state, "refused") ? OK : NO_PERMISSION;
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
    if ((uintptr_t) device >= MIG_HANDLES) {
        INSTANCE(device);
        snprintf(name, length, "NVIDIA H100 80GB HBM3 MIG %ug.%ugb", migs[i].slices, migs[i].slices * 10);
        return OK;
    }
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
    *millijoules = gpus[i].watts * (now_micros() / 1000 - epoch_ms);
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
    return list_processes(device, count, list, sizeof *list, COMPUTE);
}

nvmlReturn_t nvmlDeviceGetPciInfo_v3(nvmlDevice_t device, nvmlPciInfo_t *pci) {
    DEVICE(device);
    snprintf(pci->busId, sizeof pci->busId, "00000000:%02X:00.0", 0x1a + i);
    return OK;
}

nvmlReturn_t nvmlDeviceGetTemperature(nvmlDevice_t device, nvmlTemperatureSensors_t sensor, unsigned *celsius) {
    DEVICE(device);
    *celsius = gpus[i].has_ecc ? gpus[i].celsius : 40;
    return sensor ? INVALID : OK;
}

nvmlReturn_t nvmlDeviceGetEnforcedPowerLimit(nvmlDevice_t device, unsigned *milliwatts) {
    DEVICE(device);
    *milliwatts = 700000;
    return OK;
}

nvmlReturn_t nvmlDeviceGetCurrentClocksThrottleReasons(nvmlDevice_t device, unsigned long long *bits) {
    DEVICE(device);
    *bits = gpus[i].has_ecc ? gpus[i].throttle : 1;
    return OK;
}

nvmlReturn_t nvmlDeviceGetTotalEccErrors(
        nvmlDevice_t device, nvmlMemoryErrorType_t kind, nvmlEccCounterType_t lifetime, unsigned long long *count) {
    DEVICE(device);
    *count = gpus[i].errors[kind] + 1000 * lifetime;
    return gpus[i].has_ecc ? OK : UNSUPPORTED;
}

/* An event set is the number of xid lines that it has passed. */
nvmlReturn_t nvmlEventSetCreate(nvmlEventSet_t *set) {
    allocated++;
    *set = memcpy(malloc(sizeof xid_count), &xid_count, sizeof xid_count);
    return OK;
}

nvmlReturn_t nvmlDeviceRegisterEvents(nvmlDevice_t device, unsigned long long types, nvmlEventSet_t set) {
    return types == 0x8 ? OK : UNSUPPORTED;
}

nvmlReturn_t nvmlEventSetWait_v2(nvmlEventSet_t set, nvmlEventData_t *event, unsigned timeout_ms) {
    unsigned *passed = (unsigned *) set;
    if (load() || *passed >= xid_count) return TIMEOUT;
    *event = (nvmlEventData_t) {(nvmlDevice_t) (uintptr_t) (xids[*passed].gpu + 1), 0x8, xids[*passed].code};
    ++*passed;
    return OK;
}

nvmlReturn_t nvmlEventSetFree(nvmlEventSet_t set) {
    allocated--;
    free(set);
    return OK;
}

#ifndef OLD_DRIVER
nvmlReturn_t nvmlDeviceGetCurrentClocksEventReasons(nvmlDevice_t device, unsigned long long *bits) {
    return nvmlDeviceGetCurrentClocksThrottleReasons(device, bits);
}

/* Four samples are new at each call. The rest of the buffer is claimed too, and holds one from long ago. */
nvmlReturn_t nvmlDeviceGetSamples(nvmlDevice_t device, nvmlSamplingType_t type, unsigned long long since,
                                  nvmlValueType_t *value_type, unsigned *count, nvmlSample_t *samples) {
    DEVICE(device);
    if (type > 0 && has_mig(i)) return UNSUPPORTED;
    if (samples && *count < BUFFERED) return INVALID;
    *count = BUFFERED;
    *value_type = 1;
    unsigned long long now = now_micros();
    unsigned values[] = {gpus[i].watts * 1000, gpus[i].busy, gpus[i].busy / 2};
    for (unsigned s = 0; samples && s < BUFFERED; s++) {
        samples[s].timeStamp = s < 4 ? now - s : 1;
        samples[s].sampleValue.dVal = -1; /* Only the low half of the union means anything. */
        samples[s].sampleValue.uiVal = s >= 4 ? 99 : s == 2 && type == 1 && gpus[i].burst ? gpus[i].burst : values[type];
    }
    return OK;
}

/* A sample is its time and its place among the gpm lines. */
typedef struct { unsigned long long micros; unsigned line; } gpm_sample;

nvmlReturn_t nvmlGpmQueryDeviceSupport(nvmlDevice_t device, nvmlGpmSupport_t *support) {
    DEVICE(device);
    for (unsigned g = 0; g < gpm_count; g++) support->isSupportedDevice |= gpms[g].gpu == i;
    return support->version == 1 ? OK : BAD_VERSION;
}

nvmlReturn_t nvmlGpmSampleAlloc(nvmlGpmSample_t *sample) {
    allocated++;
    *sample = malloc(sizeof(gpm_sample));
    return OK;
}

nvmlReturn_t nvmlGpmSampleFree(nvmlGpmSample_t sample) {
    allocated--;
    free(sample);
    return OK;
}

nvmlReturn_t nvmlGpmMigSampleGet(nvmlDevice_t device, unsigned instance, nvmlGpmSample_t sample) {
    DEVICE(device);
    for (unsigned g = 0; g < gpm_count; g++) {
        if (gpms[g].gpu != i || gpms[g].instance != (int) instance) continue;
        *(gpm_sample *) sample = (gpm_sample) {now_micros(), g};
        return OK;
    }
    return UNSUPPORTED;
}

nvmlReturn_t nvmlGpmSampleGet(nvmlDevice_t device, nvmlGpmSample_t sample) {
    return nvmlGpmMigSampleGet(device, -1, sample);
}

nvmlReturn_t nvmlGpmMetricsGet(nvmlGpmMetricsGet_t *request) {
    gpm_sample *first = (gpm_sample *) request->sample1, *second = (gpm_sample *) request->sample2;
    if (request->version != 1) return BAD_VERSION;
    if (second->micros < first->micros + 100000) return INVALID;
    request->metrics[332].value = 0; /* A driver may write to all of its own array. */
    for (unsigned m = 0; m < request->numMetrics; m++) {
        unsigned id = request->metrics[m].metricId;
        double percent = gpms[second->line].percent;
        request->metrics[m].value = id == 2 ? percent : id == 3 ? percent / 2 : id == 5 ? percent / 4 : id;
        request->metrics[m].nvmlReturn = id == 10 ? UNSUPPORTED : OK;
    }
    return OK;
}

nvmlReturn_t nvmlDeviceGetGraphicsRunningProcesses_v3(nvmlDevice_t device, unsigned *count, nvmlProcessInfo_t *list) {
    return list_processes(device, count, list, sizeof *list, GRAPHICS);
}

nvmlReturn_t nvmlDeviceGetMemoryInfo_v2(nvmlDevice_t device, nvmlMemory_v2_t *memory) {
    if ((uintptr_t) device >= MIG_HANDLES) {
        INSTANCE(device);
        memory->used = 0;
        for (unsigned p = 0; p < process_count; p++)
            if (processes[p].gpu == migs[i].gpu && processes[p].instance == migs[i].id) memory->used += processes[p].bytes;
        return OK;
    }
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
    return list_processes(device, count, list, sizeof *list + 8, COMPUTE);
#else
    return list_processes(device, count, list, sizeof *list, COMPUTE);
#endif
}

nvmlReturn_t nvmlDeviceGetMPSComputeRunningProcesses_v3(nvmlDevice_t device, unsigned *count, nvmlProcessInfo_t *list) {
    return list_processes(device, count, list, sizeof *list, MPS);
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
    if (slot-- == 0) return NOT_FOUND; /* An empty slot comes first. */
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
