package org.jobmeter.collector.gpu;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import org.jobmeter.schemas.Prerequisites;

/** The C stand-in for NVML, compiled into a directory. Its source describes the lines that it reads. */
public record StandIn(Path directory) {
    private static final long EPOCH_MS = 1_700_000_000_000L;

    public static StandIn compile(Path directory, String... flags) throws IOException, InterruptedException {
        Path source = Files.createDirectories(directory).resolve("nvml-stand-in.c");
        try (InputStream in = StandIn.class.getResourceAsStream("nvml-stand-in.c")) {
            Files.copy(in, source);
        }
        List<String> arguments = new ArrayList<>(List.of(flags));
        arguments.addAll(List.of(
                "-shared", "-fPIC", "-o", directory.resolve(Gpus.LIBRARY).toString(), source.toString(), "-ldl"));
        cc(arguments);
        return new StandIn(directory);
    }

    static void cc(List<String> arguments) throws IOException, InterruptedException {
        Prerequisites.require(Prerequisites.isOnPath("cc"), "a C compiler");
        List<String> command = new ArrayList<>(List.of("cc", "-Wall", "-Werror"));
        command.addAll(arguments);
        Process compiler = new ProcessBuilder(command).redirectErrorStream(true).start();
        String complaints = new String(compiler.getInputStream().readAllBytes(), UTF_8);
        assertThat(compiler.waitFor()).as(complaints).isZero();
    }

    public StandIn show(String... lines) throws IOException {
        Path draft = Files.write(directory.resolve("draft"), List.of(lines));
        Files.move(draft, directory.resolve("gpus.txt"), StandardCopyOption.ATOMIC_MOVE);
        return this;
    }

    public Gpus open() {
        return new Gpus(directory.resolve(Gpus.LIBRARY).toString());
    }

    /** What the counter of a GPU that draws so many watts shows at a time. */
    public static long counter(int watts, long atMs) {
        return watts * (atMs - EPOCH_MS);
    }
}
