package org.jobmeter.bridge.symphony;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jobmeter.schemas.ComputeMode;
import org.jobmeter.schemas.Failure;
import org.jobmeter.schemas.Gpu;
import org.jobmeter.schemas.Prerequisites;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SelectionTest {
    /** A shared GPU of capability 1.2, and an exclusive one of 3.7. */
    private static final Indices HOST =
            new Indices(List.of(gpu(0, ComputeMode.SHARED, "1.2"), gpu(1, ComputeMode.EXCLUSIVE_PROCESS, "3.7")));

    @TempDir
    Path directory;

    private static Gpu gpu(int index, ComputeMode mode, String capability) {
        return Gpu.newBuilder()
                .setUuid("GPU-" + index)
                .setIndex(index)
                .setComputeMode(mode)
                .setComputeCapability(capability)
                .build();
    }

    @Test
    void theIndicesAreThoseOfEgosh() {
        assertThat(Stream.of(
                                "ngpus gpushared gpuexclusive_process ngpus_excl_t gpucap1_0 gpucap1_2 gpucap2_plus gpumode0 gpu_mode1 gpucapver1 gpumode2"
                                        .split(" ", -1))
                        .map(HOST::text))
                .containsExactly("2", "1.0", "1.0", "0.0", "0.0", "1.0", "1.0", "0.0", "3.0", "3.7", "-");
        assertThat(new Indices(List.of(gpu(0, null, null))).value("gpushared")).isNull();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', textBlock = """
            select(gpuexclusive_process > 0 && gpucap2_plus > 0)                     # ''
            select((gpuexclusive_thread > 0 && ngpus < 9) && (gpucap1_1==1))         # gpuexclusive_thread > 0 (gpuexclusive_thread is 0.0); gpucap1_1==1 (gpucap1_1 is 0.0)
            select[ngpus - gpushared >= 2 || !gpucap1_2] rusage[ngpus_physical=9.00] # ngpus - gpushared >= 2 (ngpus is 2, gpushared is 1.0); !gpucap1_2 (gpucap1_2 is 1.0)
            select[(ngpus>0) && (type == local)] order[r15s:pg]                      # ''
            type == any && ngpus > 2                                                 # ngpus > 2 (ngpus is 2)
            gpumode5 != 3                                                            # gpumode5 != 3 (gpumode5 is -)
            """)
    void namesTheTermsThatAHostFails(String requirement, String failures) {
        assertThat(String.join("; ", new Selection(requirement).failures(HOST))).isEqualTo(failures);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', textBlock = """
            select((gpushared > 0 && gpushared < 9) # never closed     # 7
            select[ngpus > 0)                       # closes nothing   # 17
            select(ngpus > )                        # name or a number # 16
            select((ngpus 2))                       # an operator      # 15
            """)
    void pointsAtAFault(String requirement, String what, int place) {
        assertThatThrownBy(() -> new Selection(requirement))
                .isInstanceOf(Failure.class)
                .hasMessageContaining(what)
                .hasMessageEndingWith(requirement + "\n " + " ".repeat(place) + "^");
    }

    private Profile profile(String prolog, String variables) throws IOException {
        return Profile.read(Files.writeString(
                directory.resolve("app.xml"),
                prolog + "<Profile><Consumer applicationName='a'/><osType name='all'>" + variables
                        + "</osType></Profile>"));
    }

    @Test
    void aProfileNeedsOneGpuWithBothItsModeAndItsCapability() throws IOException {
        String mode = "<env name='SI_GPU_COMPUTE_MODE'>0</env>";

        assertThat(profile("", mode + "<env name='SI_GPU_CAPABILITY'>gpucap1_2</env>")
                        .deviceFailures(HOST))
                .isEmpty();
        assertThat(profile("", mode + "<env name='SI_GPU_CAPABILITY'>3.7</env>").deviceFailures(HOST))
                .containsExactly("no GPU has SI_GPU_COMPUTE_MODE 0 and SI_GPU_CAPABILITY 3.7");
    }

    @Test
    void aProfileCannotPullInAnotherFile() throws IOException {
        Path other = Files.writeString(directory.resolve("other"), "private");

        assertThatThrownBy(() -> profile(
                        "<!DOCTYPE p [<!ENTITY x SYSTEM '" + other.toUri() + "'>]>",
                        "<env name='SI_GPU_CAPABILITY'>&x;</env>"))
                .hasMessageContaining("line 1: DOCTYPE is disallowed");
    }

    @Test
    void readsARealProfile() {
        assertThat(Profile.read(Prerequisites.sharedData("lsf/symphony/application-profile-7.3.2.xml")))
                .extracting(Profile::application, Profile::consumer, Profile::mode)
                .containsExactly("AkidaGenericService", "/AkidaServices/GenericInference", null);
    }
}
