package org.jobmeter.collector.gpu;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.jna.NativeLibrary;
import com.sun.jna.Structure;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jobmeter.schemas.Prerequisites;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Checks the binding and the stand-in against NVIDIA's header and stub library, from the package in NVML_DEV. */
class NvidiaHeaderTest {
    @TempDir
    Path directory;

    private Path nvidia;

    @BeforeEach
    void findHeader() {
        nvidia = Path.of(requireNonNullElse(System.getenv("NVML_DEV"), "none"), "targets/x86_64-linux");
        Prerequisites.require(
                Files.exists(nvidia.resolve("include/nvml.h")), "conda-forge's cuda-nvml-dev in NVML_DEV");
    }

    private List<String> withHeader() {
        return List.of(
                "-D_GNU_SOURCE",
                "-DNVML_NO_UNVERSIONED_FUNC_DEFS",
                "-Wno-deprecated-declarations",
                "-include",
                nvidia + "/include/nvml.h");
    }

    @Test
    void theStandInFitsNvidiasPrototypesAndReadsTheSameWithItsTypes() throws Exception {
        GpusTest.assertEveryFieldIsRead(StandIn.compile(directory, withHeader().toArray(String[]::new)));
    }

    @Test
    void nvidiasLibraryHasEverySymbolOfTheBinding() {
        NativeLibrary stub = NativeLibrary.getInstance(nvidia + "/lib/stubs/libnvidia-ml.so");

        assertThat(Nvml.class.getDeclaredMethods())
                .extracting(Method::getName)
                .isNotEmpty()
                .allSatisfy(name -> assertThat(stub.getFunction(name)).isNotNull());
    }

    @Test
    void everyLayoutAndConstantIsNvidias() throws Exception {
        Map<String, Integer> expected = new TreeMap<>(Map.of(
                "sizeof(nvmlProcessInfo_t)", Processes.PROCESS_BYTES,
                "sizeof(nvmlProcessInfo_v2_t)", Processes.PROCESS_BYTES,
                "sizeof(nvmlProcessInfo_v1_t)", Processes.PROCESS_V1_BYTES,
                "offsetof(nvmlProcessInfo_t, usedGpuMemory)", Processes.PROCESS_MEMORY_OFFSET,
                "offsetof(nvmlProcessInfo_t, gpuInstanceId)", Processes.PROCESS_INSTANCE_OFFSET,
                "sizeof(nvmlProcessUtilizationSample_t)", Processes.SAMPLE_BYTES,
                "offsetof(nvmlProcessUtilizationSample_t, timeStamp)", Processes.SAMPLE_TIME_OFFSET,
                "offsetof(nvmlProcessUtilizationSample_t, smUtil)", Processes.SAMPLE_SM_OFFSET,
                "nvmlMemory_v2", Nvml.MEMORY_V2,
                "NVML_DEVICE_UUID_V2_BUFFER_SIZE", Nvml.TEXT_BYTES));
        expected.putAll(Map.of(
                "NVML_ERROR_NOT_FOUND", Nvml.NOT_FOUND,
                "NVML_ERROR_INSUFFICIENT_SIZE", Nvml.INSUFFICIENT_SIZE,
                "NVML_ERROR_FUNCTION_NOT_FOUND", Nvml.FUNCTION_NOT_FOUND,
                "NVML_ERROR_GPU_IS_LOST", Nvml.GPU_IS_LOST));
        expected.putAll(Map.of(
                "sizeof(nvmlUtilization_t)", 4 * Nvml.UTILIZATION_INTS,
                "sizeof(nvmlMemory_t)", 8 * Nvml.MEMORY_V1_LONGS,
                "offsetof(nvmlMemory_t, used)", 8 * Nvml.MEMORY_V1_USED,
                "sizeof(nvmlMemory_v2_t)", 8 * Nvml.MEMORY_V2_LONGS,
                "offsetof(nvmlMemory_v2_t, total)", 8 * Nvml.MEMORY_V2_TOTAL,
                "offsetof(nvmlMemory_v2_t, used)", 8 * Nvml.MEMORY_V2_USED,
                "sizeof(nvmlEventData_t)", 8 * Xids.EVENT_LONGS,
                "offsetof(nvmlEventData_t, eventData)", 8 * Xids.EVENT_DATA,
                "nvmlEventTypeXidCriticalError", (int) Xids.EVENT_TYPE));
        expected.putAll(Map.of(
                "sizeof(nvmlSample_t)", 8 * SampleBuffer.SAMPLE_LONGS,
                "NVML_TOTAL_POWER_SAMPLES", SampleBuffer.POWER,
                "NVML_GPU_UTILIZATION_SAMPLES", SampleBuffer.UTILIZATION,
                "NVML_MEMORY_UTILIZATION_SAMPLES", SampleBuffer.MEMORY_UTILIZATION,
                "NVML_VALUE_TYPE_UNSIGNED_INT", SampleBuffer.UNSIGNED_INT,
                "NVML_MEMORY_ERROR_TYPE_CORRECTED", Health.CORRECTED,
                "NVML_MEMORY_ERROR_TYPE_UNCORRECTED", Health.UNCORRECTED,
                "NVML_VOLATILE_ECC", Health.SINCE_DRIVER_LOAD,
                "NVML_ERROR_RESET_REQUIRED", Nvml.RESET_REQUIRED,
                "NVML_ERROR_LIB_RM_VERSION_MISMATCH", Nvml.VERSION_MISMATCH));
        expected.putAll(Map.of(
                "NVML_GPM_METRICS_GET_VERSION",
                Gpm.VERSION,
                "offsetof(nvmlGpmMetricsGet_t, numMetrics)",
                Gpm.COUNT_OFFSET,
                "offsetof(nvmlGpmMetricsGet_t, sample1)",
                Gpm.FIRST_SAMPLE_OFFSET,
                "offsetof(nvmlGpmMetricsGet_t, sample2)",
                Gpm.SECOND_SAMPLE_OFFSET,
                "offsetof(nvmlGpmMetricsGet_t, metrics)",
                Gpm.METRICS_OFFSET,
                "sizeof(nvmlGpmMetric_t)",
                Gpm.METRIC_BYTES,
                "offsetof(nvmlGpmMetric_t, nvmlReturn)",
                Gpm.STATUS_OFFSET,
                "offsetof(nvmlGpmMetric_t, value)",
                Gpm.VALUE_OFFSET,
                "NVML_GPM_METRIC_MAX / " + Gpm.METRICS_ROOM,
                0));
        List<String> names = List.of(
                "SM_UTIL",
                "SM_OCCUPANCY",
                "ANY_TENSOR_UTIL",
                "DRAM_BW_UTIL",
                "PCIE_TX_PER_SEC",
                "PCIE_RX_PER_SEC",
                "NVLINK_TOTAL_TX_PER_SEC",
                "NVLINK_TOTAL_RX_PER_SEC");
        Iterator<String> name = names.iterator();
        Stream.of(Metric.values()).forEach(metric -> expected.put("NVML_GPM_METRIC_" + name.next(), metric.gpmId()));
        expected.putAll(layout("nvmlPciInfo_t", new Nvml.PciInfo()));
        expected.putAll(layout("nvmlDeviceAttributes_t", new Nvml.Attributes()));
        Path check = Files.write(
                directory.resolve("check.c"),
                expected.entrySet().stream()
                        .map(fact ->
                                "_Static_assert(%1$s == %2$d, \"%1$s\");".formatted(fact.getKey(), fact.getValue()))
                        .toList());

        StandIn.cc(Stream.concat(
                        withHeader().stream(), Stream.of("-include", "stddef.h", "-fsyntax-only", check.toString()))
                .toList());
    }

    private static Map<String, Integer> layout(String type, Structure structure) throws ReflectiveOperationException {
        Method offset = Structure.class.getDeclaredMethod("fieldOffset", String.class);
        offset.setAccessible(true);
        Map<String, Integer> facts = new HashMap<>(Map.of("sizeof(" + type + ")", structure.size()));
        for (Field field : structure.getClass().getDeclaredFields()) {
            facts.put("offsetof(" + type + ", " + field.getName() + ")", (Integer)
                    offset.invoke(structure, field.getName()));
        }
        return facts;
    }
}
