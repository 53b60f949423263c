package org.jobmeter.collector.gpu;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jobmeter.schemas.GpuReading;
import org.jobmeter.schemas.Prerequisites;

/** The C stand-in for NVML, compiled into a directory. Its source describes the lines that it reads. */
public record StandIn(Path directory) {
    private static final long EPOCH_MS = 1_700_000_000_000L;

    public static StandIn compile(Path directory, String... flags) throws IOException, InterruptedException {
        compile(StandIn.class, "nvml-stand-in.c", directory.resolve(Driver.LIBRARY), flags);
        return new StandIn(directory);
    }

    /** Compiles a resource of the class into a library, which replaces an earlier one as a package manager would. */
    public static void compile(Class<?> owner, String resource, Path library, String... flags)
            throws IOException, InterruptedException {
        Path source = Files.createDirectories(library.getParent()).resolve(resource);
        try (InputStream in = owner.getResourceAsStream(resource)) {
            Files.copy(in, source, StandardCopyOption.REPLACE_EXISTING);
        }
        List<String> arguments = new ArrayList<>(List.of(flags));
        arguments.addAll(List.of("-shared", "-fPIC", "-o", library + ".new", source.toString(), "-ldl"));
        cc(arguments);
        Files.move(Path.of(library + ".new"), library, StandardCopyOption.ATOMIC_MOVE);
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
        replace(directory.resolve("gpus.txt"), lines);
        return this;
    }

    /** With an exact time of change, by which the stand-in tells that it has to read the file again. */
    public static void replace(Path file, String... lines) throws IOException {
        Path draft = Files.write(file.resolveSibling("draft"), List.of(lines));
        Files.move(
                Files.setLastModifiedTime(draft, FileTime.from(Instant.now())), file, StandardCopyOption.ATOMIC_MOVE);
    }

    public void unload() throws IOException {
        Files.delete(directory.resolve("gpus.txt"));
    }

    public boolean isAttached() {
        return Files.exists(directory.resolve("attached"));
    }

    public String library() {
        return directory.resolve(Driver.LIBRARY).toString();
    }

    public Gpus open() {
        return new Gpus(library());
    }

    /** A reading after one poll. A process belongs to the job that has the thousands of its pid. */
    public static List<GpuReading> read(Gpus gpus) {
        gpus.readCounters();
        gpus.poll(1000, pid -> Optional.of(Integer.toString(pid / 1000)));
        return gpus.take();
    }

    /** What the counter of a GPU that draws so many watts shows at a time. */
    public static long counter(int watts, long atMs) {
        return watts * (atMs - EPOCH_MS);
    }
}
