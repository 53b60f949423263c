package org.jobmeter.benchmarks;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jobmeter.cli.service.PrivatePipeline;
import org.jobmeter.cli.service.Replay;
import org.jobmeter.cli.service.Site;
import org.jobmeter.node.Services;
import org.jobmeter.node.settings.Settings;
import org.jobmeter.streams.Rules;

/** The error of a job's GPU energy on real traces: jobmeter's, and that of mean power times time on the same jobs. */
public final class Accuracy {
    private static final List<String> TRACES =
            List.of("train-ddp", "inference", "train4-infer4", "train-cpu-offload", "idle-model-loaded");
    private static final List<Integer> JOB_SECONDS = List.of(20, 60);
    private static final String ALL = "all five";
    /** Room for the edge delays at both ends of a trace. */
    private static final long MARGIN_MS = 1_000;

    /** How long after a job's true start and end the collector read the counter; below zero if before. */
    record Delay(long startMs, long endMs) {}

    /** The 95th percentiles of the relative errors, in percent. */
    record Result(
            String trace,
            int jobSeconds,
            double jobmeter,
            double standingStill,
            double meanPower10s,
            double meanPower30s) {}

    private record Trial(String trace, int jobSeconds, Window window) {}

    private Accuracy() {}

    /** Takes the folder of the traces, and a file with a start delay and an end delay in milliseconds on each line. */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        List<Delay> delays = Files.readAllLines(Path.of(arguments[1])).stream()
                .map(line -> line.split(" ", -1))
                .map(pair -> new Delay(Long.parseLong(pair[0]), Long.parseLong(pair[1])))
                .toList();
        System.out.printf(
                "Edge delays of %d real jobs: start %s, end %s%n%n",
                delays.size(), spread(delays, Delay::startMs), spread(delays, Delay::endMs));
        System.out.printf(
                "Energy error at the 95th percentile%n%-18s %4s %10s %18s %18s %18s%n",
                "trace", "job", "jobmeter", "(counter pausing)", "mean power, 10 s", "mean power, 30 s");
        for (Result result : measure(Path.of(arguments[0]), delays, 1000, Long.getLong("seed", 1))) {
            System.out.printf(
                    Locale.ROOT,
                    "%-18s %2d s %8.2f %% %16.2f %% %16.2f %% %16.2f %%%n",
                    result.trace(),
                    result.jobSeconds(),
                    result.jobmeter(),
                    result.standingStill(),
                    result.meanPower10s(),
                    result.meanPower30s());
        }
        System.exit(0);
    }

    private static String spread(List<Delay> delays, ToLongFunction<Delay> edge) {
        long[] sorted = delays.stream().mapToLong(edge).sorted().toArray();
        return "%d to %d ms (median %d)".formatted(sorted[0], sorted[sorted.length - 1], sorted[sorted.length / 2]);
    }

    static List<Result> measure(Path folder, List<Delay> delays, int windowsEach, long seed)
            throws IOException, InterruptedException {
        List<Trial> trials = trials(folder, delays, windowsEach, new Random(seed));
        ToDoubleFunction<Window> stepping = reported(trials, false);
        ToDoubleFunction<Window> standingStill = reported(trials, true);
        List<Result> results = new ArrayList<>();
        for (int seconds : JOB_SECONDS) {
            for (String trace : Stream.concat(TRACES.stream(), Stream.of(ALL)).toList()) {
                List<Window> windows = trials.stream()
                        .filter(trial ->
                                trial.jobSeconds() == seconds && (trace.equals(ALL) || trace.equals(trial.trace())))
                        .map(Trial::window)
                        .toList();
                results.add(new Result(
                        trace,
                        seconds,
                        error(windows, stepping),
                        error(windows, standingStill),
                        error(windows, window -> window.meanPowerJoules(10_000)),
                        error(windows, window -> window.meanPowerJoules(30_000))));
            }
        }
        return results;
    }

    private static ToDoubleFunction<Window> reported(List<Trial> trials, boolean standsStill)
            throws InterruptedException {
        Replay replay = new Replay();
        replay.add(records ->
                trials.forEach(trial -> trial.window().records(standsStill).forEach(records)));
        Map<String, Double> joules = new HashMap<>();
        try (Services services = new Services()) {
            Rules defaults = new Site(new Settings(
                            Map.of(),
                            Map.of("HOME", services.temporaryDirectory().toString()),
                            null))
                    .rules(true);
            replay.through(new PrivatePipeline(services, defaults))
                    .forEach(report -> joules.put(report.getJobId(), requireNonNull(report.getGpuEnergyJoules())));
        }
        return window -> requireNonNull(joules.get(window.name()));
    }

    private static List<Trial> trials(Path folder, List<Delay> delays, int windowsEach, Random random)
            throws IOException {
        List<Trial> trials = new ArrayList<>();
        for (String name : TRACES) {
            List<Trace> gpus;
            try (Stream<Path> files = Files.list(folder)) {
                gpus = Trace.read(files.filter(file -> file.toFile().getName().startsWith("h100x8-dcgm-" + name + "."))
                        .sorted()
                        .toList());
            }
            for (int seconds : JOB_SECONDS) {
                for (int i = 0; i < windowsEach; i++) {
                    Trace gpu = gpus.get(random.nextInt(gpus.size()));
                    long lengthMs = seconds * 1000L - 500 + random.nextInt(1000);
                    long fromMs = random.nextLong(gpu.firstMs() + MARGIN_MS, gpu.lastMs() - MARGIN_MS - lengthMs);
                    Delay delay = delays.get(random.nextInt(delays.size()));
                    Window window = new Window(
                            "w" + trials.size(),
                            gpu,
                            fromMs,
                            fromMs + lengthMs,
                            delay.startMs(),
                            delay.endMs(),
                            random.nextInt(30_000));
                    trials.add(new Trial(name, seconds, window));
                }
            }
        }
        return trials;
    }

    private static double error(List<Window> windows, ToDoubleFunction<Window> joules) {
        double[] errors = windows.stream()
                .mapToDouble(window -> 100 * Math.abs(joules.applyAsDouble(window) / window.trueJoules() - 1))
                .sorted()
                .toArray();
        return errors[(int) Math.ceil(0.95 * errors.length) - 1];
    }
}
