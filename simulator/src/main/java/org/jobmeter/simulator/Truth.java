package org.jobmeter.simulator;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * What a run really used.
 *
 * @param energyJoules what its own load drew, and its part of the idle draw
 * @param utilization in percent; NaN without GPUs
 */
public record Truth(double energyJoules, double gpuHours, double utilization, double cpuSeconds, long memoryPeakBytes) {
    public static Truth of(Cluster cluster, Run run) {
        double millijoules = 0;
        double gpuMs = 0;
        double busyMs = 0;
        double heldMs = 0;
        for (Run.Part part : run.parts) {
            for (Run.Seat seat : part.seats()) {
                Board.User user = new Board.User(part, seat);
                double equalPartMs = equalPartMs(Board.of(part.host(), seat.gpu(), cluster.parts(part.host())), user);
                millijoules += user.activeMillijoules(part.span()) + Host.IDLE_WATTS * equalPartMs;
                gpuMs += seat.share() == null
                        ? equalPartMs
                        : seat.share() * part.span().ms();
                busyMs += user.busyMs(part.span());
                heldMs += (double) part.span().ms();
            }
        }
        long peakBytes = run.parts.stream()
                        .mapToLong(part -> run.parts.stream()
                                .filter(other ->
                                        other.span().contains(part.span().fromMs()))
                                .count())
                        .max()
                        .orElse(0)
                * run.memoryBytes;
        return new Truth(millijoules / 1000, gpuMs / 3.6e6, 100 * busyMs / heldMs, cpuSeconds(run), peakBytes);
    }

    /** What all the GPUs of a host used in a time. */
    public static double joules(Cluster cluster, Host host, Span during) {
        return IntStream.range(0, host.gpus)
                        .mapToDouble(
                                gpu -> Board.of(host, gpu, cluster.parts(host)).millijoules(during))
                        .sum()
                / 1000;
    }

    static double cpuSeconds(Run run) {
        return run.parts.stream()
                .mapToDouble(part -> part.cpuMs(part.span()) / 1000)
                .sum();
    }

    /** The time held, each moment divided by the number of holders then; or for MIG, times the slices' share. */
    private static double equalPartMs(Board board, Board.User user) {
        Span held = user.part().span();
        if (user.seat().instance() > 0) {
            return user.seat().size() * held.ms();
        }
        List<Span> spans = board.users().stream()
                .map(other -> other.part().span().within(held))
                .filter(span -> span.ms() > 0)
                .toList();
        long[] cuts = spans.stream()
                .flatMapToLong(span -> LongStream.of(span.fromMs(), span.toMs()))
                .distinct()
                .sorted()
                .toArray();
        double ms = 0;
        for (int i = 1; i < cuts.length; i++) {
            long fromMs = cuts[i - 1];
            ms += (double) (cuts[i] - fromMs)
                    / (double)
                            spans.stream().filter(span -> span.contains(fromMs)).count();
        }
        return ms;
    }
}
