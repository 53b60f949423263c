package org.jobmeter.cli.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jobmeter.bridge.Remarks;
import org.jobmeter.bridge.SavedFile;
import org.jobmeter.bridge.lsf.LsfFile;
import org.jobmeter.bridge.lsf.LsfTimes;
import org.jobmeter.bridge.slurm.SlurmFile;
import org.jobmeter.bridge.symphony.Selection;
import org.jobmeter.cli.Simulated;
import org.jobmeter.collector.job.KernelFiles;
import org.jobmeter.collector.log.GpuLog;
import org.jobmeter.schemas.Failure;
import org.jobmeter.schemas.Json;
import org.jobmeter.schemas.Prerequisites;
import org.jobmeter.schemas.Wire;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The parsers on real files with seeded damage. {@code -Ddamages=N} tries more of each. */
class FuzzTest {
    private static final int SEEDS = Integer.getInteger("damages", 60);
    private static final Pattern WORD = Pattern.compile("\\d+|[A-Za-z]+|\\S");
    private static final List<String> ODDITIES = List.of(
            "",
            "-1",
            "0",
            "00",
            "99",
            "2147483648",
            "4294967294",
            "99999999999999",
            "9".repeat(30),
            "1e400",
            "NaN",
            "1.5",
            "\"",
            "\n",
            "\0",
            "[",
            "]",
            "(",
            "<",
            "|",
            ":",
            ",",
            "=",
            "*",
            "-",
            "/",
            " ",
            "null",
            "{}",
            "\u0663");

    @TempDir
    Path directory;

    static Stream<Path> schedulerFiles() throws IOException {
        List<Path> files = new ArrayList<>();
        for (String folder : List.of("lsf/logs", "lsf/reports", "lsf/commands", "nodes/slurm")) {
            try (Stream<Path> all = Files.walk(Prerequisites.sharedData(folder))) {
                all.filter(Files::isRegularFile)
                        .filter(file -> !file.toFile().getName().matches(".*expected.*|(lsload|[bl]s?hosts|pending).*"))
                        .sorted()
                        .forEach(files::add);
            }
        }
        return files.stream();
    }

    /** Some words and signs are replaced or repeated, and now and then the end is cut off. */
    private static String damage(String text, Random random) {
        List<MatchResult> words = WORD.matcher(text).results().toList();
        StringBuilder damaged = new StringBuilder(text);
        random.ints(1 + random.nextInt(1 + words.size() / 50), 0, words.size())
                .distinct()
                .boxed()
                .sorted(Comparator.reverseOrder())
                .map(words::get)
                .forEach(word -> damaged.replace(
                        word.start(),
                        word.end(),
                        random.nextInt(5) == 0
                                ? word.group().repeat(2)
                                : ODDITIES.get(random.nextInt(ODDITIES.size()))));
        return damaged.substring(0, random.nextInt(10) == 0 ? random.nextInt(damaged.length() + 1) : damaged.length());
    }

    /** The reader may refuse with a cause, and must not fail in any other way. */
    private void fuzz(String text, Consumer<Path> reader) throws IOException {
        for (int seed = 0; seed < SEEDS; seed++) {
            Path file = Files.writeString(directory.resolve("file"), damage(text, new Random(seed)));
            Throwable thrown = catchThrowable(() -> reader.accept(file));
            if (thrown != null) {
                assertThat(thrown).as("seed " + seed).isInstanceOf(Failure.class);
            }
        }
    }

    private static String head(Path file, int characters) throws IOException {
        String text = Files.readString(file, StandardCharsets.ISO_8859_1);
        return text.substring(0, Math.min(text.length(), characters));
    }

    private static void read(Path file, boolean lsf) {
        Remarks remarks = new Remarks();
        SavedFile saved = lsf
                ? new LsfFile(
                        file, Simulated.SITE.lsfSite(), new LsfTimes(ZoneOffset.UTC, null, Clock.systemUTC(), remarks))
                : new SlurmFile(file, "c", List.of(), ZoneOffset.UTC, remarks);
        new Import(List.of(saved))
                .report(
                        Simulated.SITE.thresholds(),
                        reports -> reports.forEach(
                                report -> assertThat(Json.write(Wire.published()
                                                .decode(Wire.published().encode(report))))
                                        .doesNotContainPattern(
                                                "(seconds|bytes|hours|joules|cores|count|efficiency|avg)\":\"?(NaN|Infinity|-)")),
                        null);
    }

    @ParameterizedTest
    @MethodSource("schedulerFiles")
    void schedulersFilesGiveSaneReportsOrACause(Path real) throws IOException {
        fuzz(head(real, 25_000), file -> read(file, real.toString().contains("/lsf/")));
    }

    @ParameterizedTest
    @ValueSource(strings = {"h100x8-smi-train.csv", "smi-llm-inference-cut-last-line.csv", "titanx2-smi-train.csv"})
    void gpuLogsGivePossibleSamplesOrACause(String name) throws IOException {
        fuzz(
                head(Prerequisites.sharedData("nodes/traces/" + name), 3_000),
                file -> new GpuLog(file, "c", "n1", ZoneOffset.UTC).read(sample -> assertThat(Json.write(sample))
                        .doesNotContainPattern("(avg|max|min|bytes|joules)\":\"?(NaN|Infinity|-)")));
    }

    @Test
    void requirementStringsAreUnderstoodOrRefused() throws IOException {
        fuzz(
                "select[(ngpus>1 && gpucapver0>=3.7) || !(gpu_mtotal0/2 < 5e3 - 1)] rusage[mem=4GB:ngpus_physical=2] span[hosts=1]",
                file -> new Selection(KernelFiles.text(file)));
    }
}
