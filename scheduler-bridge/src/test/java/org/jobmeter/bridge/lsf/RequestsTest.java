package org.jobmeter.bridge.lsf;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import org.jobmeter.bridge.Remarks;
import org.jobmeter.schemas.GpuGrant;
import org.jobmeter.schemas.Placement;
import org.jobmeter.schemas.Request;
import org.jobmeter.schemas.RequestScope;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a job on four slots of one host and two of another is taken to have asked for and got. */
class RequestsTest {
    private static LsfJob job(String effective, String gpuOptions) {
        LsfJob job = new LsfJob("1");
        job.startedAt = Instant.EPOCH;
        job.effective = effective;
        job.gpuOptions = gpuOptions;
        job.place(List.of("4*a", "b", "b"));
        return job;
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            rusage[mem=1000.00]                          ; 1048576 ; SLOT ; 6000
            rusage[mem=1000.00]                          ; 1048576 ; HOST ; 2000
            rusage[swp=5:mem=2048.00:duration=10]        ; 1024    ; JOB  ; 2
            rusage[mem=1000.00/task]                     ; 1048576 ; HOST ; 6000
            select[mem>9] rusage[gmem=7,mem=4GB/job]     ;         ;      ; 4096
            rusage[mem=1000.00]                          ;         ; SLOT ;
            rusage[mem=4GB]                              ; 1048576 ;      ;
            select[mem>9000]                             ; 1048576 ; SLOT ;
            1*{rusage[mem=10]} + 5*{select[type==any]}   ; 1048576 ; SLOT ;
            """)
    void memoryIsKnownOnlyWithItsUnitAndScope(String requirement, Long unit, RequestScope scope, Long mebibytes) {
        assertThat(job(requirement, null)
                        .job(new LsfSite("c", unit, scope, false))
                        .getRequest()
                        .getMemoryBytes())
                .isEqualTo(mebibytes == null ? null : mebibytes << 20);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            select[ngpus>0] rusage[ngpus_physical=2.00] ;                              ; false ; 4  ; false
            rusage[ngpus_physical=2.00]                 ;                              ; true  ; 12 ; false
            rusage[ngpus_physical=2.00/host]            ; num=2:j_exclusive=yes        ; true  ; 4  ; true
            rusage[ngpus_physical=1.00]                 ; num=1/task:mode=exclusive_process ; false ; 6 ; true
            rusage[ngpus_excl_p=1,mem=10000]            ;                              ; false ; 2  ; true
            select[type==any]                           ; -                            ; false ; 2  ; false
            """)
    void gpusAreCountedForEachHostOrTask(
            String requirement, String options, boolean perTask, int count, boolean exclusive) {
        Placement placement = job(requirement, options).placement(new LsfSite("c", null, null, perTask));

        assertThat(placement.getGpuCount()).isEqualTo(count);
        assertThat(placement.getHosts().get(1).getGpus()).isNotEmpty().allMatch(gpu -> gpu.getExclusive() == exclusive);
    }

    @Test
    void aMigAllocationGivesSizesAndNoIds() {
        LsfJob job = job("", "num=1:mig=3/1:gmem=16G:mps=yes");
        job.allocate("a:2:3/1,2:3/1;b:0:3/1");
        LsfSite site = new LsfSite("c", null, null, false);

        assertThat(job.placement(site).getHosts().get(0).getGpus())
                .containsExactly(new GpuGrant(null, null, null, null, 3 / 7.0, true));
        assertThat(job.job(site).getRequest())
                .extracting(Request::getGpuMemoryBytes, Request::getGpuMps, Request::getGpuType)
                .containsExactly(16L << 30, true, "mig=3/1");
    }

    @Test
    void readsTheSitesUnitAndScopeFromItsConfiguration(@TempDir Path conf) throws IOException {
        Files.writeString(conf.resolve("lsf.conf"), "#LSF_UNIT_FOR_LIMITS=GB\nLSF_UNIT_FOR_LIMITS=\"MB\"\n");
        assertThat(LsfSite.read("c", conf)).isEqualTo(new LsfSite("c", 1L << 20, null, false));

        Path batch = Files.createDirectories(conf.resolve("lsbatch/cluster1/configdir"));
        Files.writeString(
                batch.resolve("lsb.params"), "Begin Parameters\nRESOURCE_RESERVE_PER_TASK = Y\nEnd Parameters\n");
        assertThat(LsfSite.read("c", conf)).isEqualTo(new LsfSite("c", 1L << 20, RequestScope.SLOT, true));

        Files.writeString(
                batch.resolve("lsb.resources"),
                "Begin ReservationUsage\nRESOURCE METHOD\nmem  PER_JOB\nngpus_physical PER_HOST N\nEnd ReservationUsage\n");
        assertThat(LsfSite.read("c", conf)).isEqualTo(new LsfSite("c", 1L << 20, RequestScope.JOB, false));
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            Mon Oct  1 11:14:04      ;      ; 2018-10-01T09:14:04Z
            Jan  7 09:59 L           ;      ; 2026-01-07T08:59:00Z
            Jan  7 09:59 L           ; 2019 ; 2019-01-07T08:59:00Z
            Feb 29 12:00             ;      ; 2024-02-29T11:00:00Z
            Thu Jan  2 14:51:23 2025 ; 2019 ; 2025-01-02T13:51:23Z
            """)
    void aTimeWithNoYearTakesTheOneGivenOrTheLatestThatFits(String text, Integer year, Instant expected) {
        LsfTimes times = new LsfTimes(
                ZoneId.of("Europe/Oslo"),
                year,
                Clock.fixed(Instant.parse("2027-01-02T00:00:00Z"), ZoneOffset.UTC),
                new Remarks());

        assertThat(times.parse(text, null)).isEqualTo(expected);
        assertThat(times.parse("Jan  1 00:10:00", Instant.parse("2022-12-31T22:00:00Z")))
                .isEqualTo("2022-12-31T23:10:00Z");
    }
}
