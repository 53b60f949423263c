/*
 * A stand-in for libdcgm.so.3 and .4, for tests. It opens no socket: every call reads dcgm.txt beside the library.
 *
 *   engine ADDRESS MAJOR START       an engine listens there; a new START is a restart, which ends connections
 *   gpu ID UUID
 *   instance ID GPU_ID GPU_INSTANCE_ID
 *   value KIND ID FIELD TYPE STATUS VALUE MILLISECONDS     TYPE is d or i; the time is since 1970, or 0 for now
 *   watched                          another client watches the profiling fields
 *   refuse FIELD STATUS              watching that field fails; field 0 is every one
 *   hang                             calls do not return while this line is there
 *
 * The file profiling exists while this client watches a profiling field, which is when Nsight would be locked out.
 * Values come back in the reverse of the order asked for. -DMAJOR=3 or 4 gives the library's version, and
 * -include dcgm_agent.h has the compiler check the functions and layouts against NVIDIA's own.
 */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <dlfcn.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#ifndef DCGM_AGENT_H
typedef int dcgmReturn_t, dcgmGroupType_t, dcgm_field_entity_group_t;
typedef unsigned dcgm_field_eid_t;
typedef uintptr_t dcgmHandle_t, dcgmGpuGrp_t, dcgmFieldGrp_t;
typedef struct { unsigned version, persistAfterDisconnect, timeoutMs, addressIsUnixSocket; } dcgmConnectV2Params_t;
typedef struct { int entityGroupId; unsigned entityId; } dcgmGroupEntityPair_t;
typedef struct {
    unsigned version;
    int entityGroupId;
    unsigned entityId;
    unsigned short fieldId, fieldType;
    int status;
    unsigned unused;
    int64_t ts;
    union { int64_t i64; double dbl; char str[256]; char blob[4096]; } value;
} dcgmFieldValue_v2;
typedef struct {
    unsigned version, count;
    struct {
        dcgmGroupEntityPair_t entity, parent;
        struct {
            char gpuUuid[128];
            unsigned nvmlGpuIndex, nvmlInstanceId, nvmlComputeInstanceId, nvmlMigProfileId, nvmlProfileSlices;
        } info;
    } entityList[448];
} dcgmMigHierarchy_v2;
#define DCGM_MAX_NUM_DEVICES 32
#endif

enum { OK = 0, BAD_PARAMETER = -1, BAD_VERSION = -12, NO_DATA = -14, NOT_WATCHED = -16, NO_CONNECTION = -21 };
enum { GPU = 1, GPU_INSTANCE = 4, COMPUTE_INSTANCE = 5, UUID_FIELD = 54, FIRST_PROFILING_FIELD = 1001 };

static char text[1 << 16], watching[2000];

static const char *beside(const char *name) {
    static char path[4096];
    Dl_info self;
    dladdr((void *) beside, &self);
    snprintf(path, sizeof path, "%.*s%s", (int) (strrchr(self.dli_fname, '/') + 1 - self.dli_fname), self.dli_fname, name);
    return path;
}

static void load(void) {
    do {
        FILE *file = fopen(beside("dcgm.txt"), "re");
        text[0] = '\n';
        text[1 + (file ? fread(text + 1, 1, sizeof text - 2, file) : 0)] = 0;
        if (file) fclose(file);
    } while (strstr(text, "\nhang") && !usleep(10000));
}

#define EACH(line, word) for (const char *line = text; (line = strstr(line, "\n" word " ")) && (line += sizeof word + 1);)

static int is_connected(dcgmHandle_t handle) {
    unsigned start;
    load();
    EACH(line, "engine") if (sscanf(line, "%*s %*u %u", &start) == 1 && start == handle) return 1;
    return 0;
}

dcgmReturn_t dcgmInit(void) { return OK; }

dcgmReturn_t dcgmShutdown(void) { return OK; }

dcgmReturn_t dcgmConnect_v2(const char *address, dcgmConnectV2Params_t *parameters, dcgmHandle_t *handle) {
    char listening[256];
    unsigned major, start;
    if (parameters->version != (sizeof *parameters | 2 << 24)) return BAD_VERSION;
    if (parameters->persistAfterDisconnect || parameters->addressIsUnixSocket != (address[0] == '/')) return BAD_PARAMETER;
    load();
    EACH(line, "engine") {
        if (sscanf(line, "%255s %u %u", listening, &major, &start) != 3 || strcmp(listening, address)) continue;
        *handle = start;
        return major == MAJOR ? OK : BAD_VERSION;
    }
    return NO_CONNECTION;
}

dcgmReturn_t dcgmDisconnect(dcgmHandle_t handle) {
    memset(watching, 0, sizeof watching);
    unlink(beside("profiling"));
    return OK;
}

dcgmReturn_t dcgmGetAllSupportedDevices(dcgmHandle_t handle, unsigned ids[DCGM_MAX_NUM_DEVICES], int *count) {
    if (!is_connected(handle)) return NO_CONNECTION;
    *count = 0;
    EACH(line, "gpu") ids[(*count)++] = atoi(line);
    return OK;
}

/* Each GPU instance has a compute instance with the same number, as a trap. */
dcgmReturn_t dcgmGetGpuInstanceHierarchy(dcgmHandle_t handle, dcgmMigHierarchy_v2 *mig) {
    if (!is_connected(handle)) return NO_CONNECTION;
    if (mig->version != (sizeof *mig | 2 << 24)) return BAD_VERSION;
    mig->count = 0;
    EACH(line, "instance") {
        __typeof__(&mig->entityList[0]) entry = &mig->entityList[mig->count];
        sscanf(line, "%u %u %u", &entry->entity.entityId, &entry->parent.entityId, &entry->info.nvmlInstanceId);
        entry->entity.entityGroupId = GPU_INSTANCE;
        entry->parent.entityGroupId = GPU;
        entry[1] = entry[0];
        entry[1].parent = entry->entity;
        entry[1].entity.entityGroupId = COMPUTE_INSTANCE;
        mig->count += 2;
    }
    return OK;
}

dcgmReturn_t dcgmGroupCreate(dcgmHandle_t handle, dcgmGroupType_t type, const char *name, dcgmGpuGrp_t *group) {
    *group = 1;
    return is_connected(handle) ? OK : NO_CONNECTION;
}

dcgmReturn_t dcgmGroupAddEntity(dcgmHandle_t handle, dcgmGpuGrp_t group, dcgm_field_entity_group_t kind, dcgm_field_eid_t id) {
    return is_connected(handle) ? OK : NO_CONNECTION;
}

dcgmReturn_t dcgmFieldGroupCreate(
        dcgmHandle_t handle, int count, const unsigned short *fields, const char *name, dcgmFieldGrp_t *group) {
    *group = fields[0];
    return count == 1 ? OK : BAD_PARAMETER;
}

dcgmReturn_t dcgmWatchFields(
        dcgmHandle_t handle, dcgmGpuGrp_t group, dcgmFieldGrp_t field, long long micros, double seconds, int keep) {
    unsigned refused;
    int status;
    if (!is_connected(handle)) return NO_CONNECTION;
    EACH(line, "refuse") if (sscanf(line, "%u %d", &refused, &status) == 2 && (!refused || refused == field)) return status;
    watching[field] = 1;
    if (field >= FIRST_PROFILING_FIELD) fclose(fopen(beside("profiling"), "we"));
    return OK;
}

static void fill(dcgmFieldValue_v2 *out, unsigned flags) {
    char value[256], type;
    int kind, status;
    unsigned id, field;
    long long ms;
    out->status = NOT_WATCHED;
    if (out->fieldId == UUID_FIELD && flags == 1) {
        out->fieldType = 's';
        out->status = OK;
        EACH(line, "gpu") if (sscanf(line, "%u %255s", &id, value) == 2 && id == out->entityId) strcpy(out->value.str, value);
    } else if (watching[out->fieldId] || strstr(text, "\nwatched")) {
        out->status = NO_DATA;
        EACH(line, "value") {
            sscanf(line, "%d %u %u %c %d %255s %lld", &kind, &id, &field, &type, &status, value, &ms);
            if (kind != out->entityGroupId || id != out->entityId || field != out->fieldId) continue;
            struct timespec now;
            clock_gettime(CLOCK_REALTIME, &now);
            out->ts = ms ? ms * 1000 : now.tv_sec * 1000000LL + now.tv_nsec / 1000;
            out->status = status;
            out->fieldType = type;
            if (type == 'd') out->value.dbl = atof(value);
            else out->value.i64 = atoll(value);
        }
    }
}

dcgmReturn_t dcgmEntitiesGetLatestValues(dcgmHandle_t handle, dcgmGroupEntityPair_t entities[], unsigned entity_count,
                                         unsigned short fields[], unsigned field_count, unsigned flags, dcgmFieldValue_v2 values[]) {
    if (!is_connected(handle)) return NO_CONNECTION;
    for (unsigned i = 0; i < entity_count * field_count; i++) {
        dcgmFieldValue_v2 *out = &values[entity_count * field_count - 1 - i];
        if (out->version != (sizeof *out | 2 << 24)) return BAD_VERSION;
        out->entityGroupId = entities[i / field_count].entityGroupId;
        out->entityId = entities[i / field_count].entityId;
        out->fieldId = fields[i % field_count];
        fill(out, flags);
    }
    return OK;
}
