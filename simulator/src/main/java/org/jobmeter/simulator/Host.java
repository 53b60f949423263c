package org.jobmeter.simulator;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A simulated node, and what goes wrong on it. Its GPUs' minor numbers run against NVML's order. */
public final class Host {
    public static final String MODEL = "NVIDIA H100 80GB HBM3";
    /** An H100 draws 70 W when empty and about 700 W at full load. */
    public static final double IDLE_WATTS = 70;

    public static final double FULL_LOAD_WATTS = 630;
    /** The slices of the instances of a GPU with MIG. An instance's id is its place here, from 1. */
    public static final List<Integer> MIG_LAYOUT = List.of(3, 2, 1, 1);

    static final int SLICES = 7;

    /** Something that happens to one GPU, named by its minor number. */
    public record Incident(int gpu, Span span) {}

    final String name;
    final int gpus;
    final Set<Integer> withMig = new HashSet<>();
    final List<Span> outages = new ArrayList<>();
    final List<Span> reboots = new ArrayList<>();
    final List<Incident> resets = new ArrayList<>();
    final List<Incident> losses = new ArrayList<>();
    final List<Incident> outsideUses = new ArrayList<>();
    final List<Incident> overheatings = new ArrayList<>();
    final List<Incident> memoryFaults = new ArrayList<>();

    @Nullable
    String rack;

    boolean hasCounters = true;
    boolean showsActivity = true;
    long clockErrorMs;

    @Nullable
    Span clockJump;

    Host(String name, int gpus) {
        this.name = name;
        this.gpus = gpus;
    }

    public String name() {
        return name;
    }

    public String uuid(int gpu) {
        return "GPU-" + UUID.nameUUIDFromBytes((name + "/" + gpu).getBytes(UTF_8));
    }

    public Host withMig(int gpu) {
        withMig.add(gpu);
        return this;
    }

    public Host inRack(String label) {
        rack = label;
        return this;
    }

    /** The GPU is at 92 degrees, and slowed for it. */
    public Host overheating(int gpu, Span span) {
        overheatings.add(new Incident(gpu, span));
        return this;
    }

    /** An uncorrected ECC error, with its XID. */
    public Host memoryFault(int gpu, long atMs) {
        memoryFaults.add(new Incident(gpu, new Span(atMs, atMs)));
        return this;
    }

    public Host withoutCounters() {
        hasCounters = false;
        return this;
    }

    /** The driver gives no activity for single processes or MIG instances. */
    public Host withoutActivity() {
        showsActivity = false;
        return this;
    }

    /** The collector is down, or its samples are lost. */
    public Host silent(Span span) {
        outages.add(span);
        return this;
    }

    /** The node is down, and its counters start again. */
    public Host rebooting(Span span) {
        reboots.add(span);
        return silent(span);
    }

    public Host counterReset(int gpu, long atMs) {
        resets.add(new Incident(gpu, new Span(atMs, atMs)));
        return this;
    }

    /** The GPU is off the bus. */
    public Host lost(int gpu, Span span) {
        losses.add(new Incident(gpu, span));
        return this;
    }

    /** A process of no job keeps the GPU half busy. */
    public Host usedOutsideJobs(int gpu, Span span) {
        outsideUses.add(new Incident(gpu, span));
        return this;
    }

    /** What is left of the clock's error after the collector has corrected it. */
    public Host clockOff(long errorMs) {
        clockErrorMs = errorMs;
        return this;
    }

    /** For this time the readings are stamped three minutes early, with no correction. */
    public Host clockJumpsBack(Span span) {
        clockJump = span;
        return this;
    }

    /** Whether the samples tell all that happened on the host in this time, or within a minute of it. */
    boolean isUndisturbed(Span during) {
        Span around = new Span(during.fromMs() - 60_000, during.toMs() + 60_000);
        return hasCounters
                && Stream.of(
                                outages.stream(),
                                Stream.ofNullable(clockJump),
                                Stream.of(resets, losses, outsideUses)
                                        .flatMap(List::stream)
                                        .map(Incident::span))
                        .flatMap(spans -> spans)
                        .noneMatch(span -> span.fromMs() <= around.toMs() && span.toMs() >= around.fromMs());
    }
}
