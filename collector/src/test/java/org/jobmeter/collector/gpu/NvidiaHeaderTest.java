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
                "nvmlMemory_v2", new Nvml.MemoryV2().version,
                "NVML_DEVICE_UUID_V2_BUFFER_SIZE", Nvml.TEXT_BYTES));
        expected.putAll(Map.of(
                "NVML_ERROR_NOT_FOUND", Nvml.NOT_FOUND,
                "NVML_ERROR_INSUFFICIENT_SIZE", Nvml.INSUFFICIENT_SIZE,
                "NVML_ERROR_FUNCTION_NOT_FOUND", Nvml.FUNCTION_NOT_FOUND,
                "NVML_ERROR_GPU_IS_LOST", Nvml.GPU_IS_LOST));
        expected.putAll(layout("nvmlUtilization_t", new Nvml.Utilization()));
        expected.putAll(layout("nvmlMemory_t", new Nvml.MemoryV1()));
        expected.putAll(layout("nvmlMemory_v2_t", new Nvml.MemoryV2()));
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
