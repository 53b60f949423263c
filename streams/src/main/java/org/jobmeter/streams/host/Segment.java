package org.jobmeter.streams.host;

import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import org.jobmeter.schemas.Identification;

/**
 * A part of an interval in which a GPU's holders and the ledger period stay the same.
 *
 * @param unplaced seats that hold some GPU, but cannot be believed to hold this one
 */
record Segment(long fromMs, long toMs, List<Holder> holders, List<Holder> unplaced) {
    long ms() {
        return toMs - fromMs;
    }

    /** Cuts an interval wherever a candidate comes or goes and wherever a ledger period ends. */
    static List<Segment> of(Interval interval, List<Holder> candidates) {
        NavigableSet<Long> cuts = new TreeSet<>();
        cuts.add(interval.toMs());
        for (long at = Ledger.periodEndMs(interval.fromMs()); at < interval.toMs(); at = Ledger.periodEndMs(at)) {
            cuts.add(at);
        }
        for (Holder holder : candidates) {
            holder.forEachCut(at -> {
                if (at > interval.fromMs() && at < interval.toMs()) {
                    cuts.add(at);
                }
            });
        }
        List<Segment> segments = new ArrayList<>();
        long fromMs = interval.fromMs();
        for (long toMs : cuts) {
            segments.add(between(fromMs, toMs, candidates));
            fromMs = toMs;
        }
        return segments;
    }

    private static Segment between(long fromMs, long toMs, List<Holder> candidates) {
        List<Holder> present = new ArrayList<>(candidates);
        present.removeIf(holder -> !holder.holdsAt(fromMs));
        if (present.size() < 2) {
            return new Segment(fromMs, toMs, present, List.of());
        }
        List<Holder> holders = new ArrayList<>();
        List<Holder> unplaced = new ArrayList<>();
        for (Holder holder : present) {
            List<Holder> rivals = present.stream()
                    .filter(other -> !other.runId().equals(holder.runId()) && other.overlaps(holder))
                    .toList();
            if (rivals.stream().anyMatch(rival -> disproves(rival, holder))) {
                unplaced.add(holder);
            } else if (!isDisplaced(holder, rivals, fromMs)) {
                holders.add(holder);
            }
        }
        return new Segment(fromMs, toMs, holders, unplaced);
    }

    /** What a job controls never takes a GPU from one that the scheduler gave it to. */
    private static boolean disproves(Holder rival, Holder holder) {
        if (holder.seat().getIdentifiedBy() == Identification.ENVIRONMENT) {
            return true;
        }
        return !holder.isGranted()
                && rival.isGranted()
                && rival.seat().getGrant().getExclusive();
    }

    /** On an exclusive GPU the next start ends the last hold. */
    private static boolean isDisplaced(Holder holder, List<Holder> rivals, long atMs) {
        boolean displaced = false;
        for (Holder rival : rivals) {
            boolean exclusive = rival.seat().getGrant().getExclusive()
                    || holder.seat().getGrant().getExclusive();
            if (exclusive && rival.isGranted() && rival.claimMs(atMs) > holder.claimMs(atMs)) {
                displaced = true;
                // Within one of the scheduler's seconds the order is not certain, so the holder may come back.
                if (rival.scheduledClaimMs(atMs) > holder.scheduledClaimMs(atMs)) {
                    holder.seat().setDisplacedMs(atMs);
                }
            }
        }
        return displaced;
    }

    /** Names the holders, to tell whether two segments have the same. */
    String signature() {
        return holders.size() == 1
                ? holders.get(0).runId()
                : holders.stream().map(Holder::runId).collect(Collectors.joining(" "));
    }

    /** Each holder's share of the GPU's time. Together they never come to more than one. */
    double[] shares() {
        double[] shares = new double[holders.size()];
        for (int i = 0; i < shares.length; i++) {
            Holder holder = holders.get(i);
            boolean bySize =
                    holder.seat().getGrant().getShare() != null && holder.seat().getMig() == null;
            shares[i] = holder.seat().getNominalShare() / (bySize ? 1 : sharers(holder));
        }
        double sum = shares.length == 1 ? shares[0] : DoubleStream.of(shares).sum();
        return sum > 1 ? DoubleStream.of(shares).map(share -> share / sum).toArray() : shares;
    }

    /** How many seats there are on the holder's GPU or MIG instance, its own included. */
    int sharers(Holder holder) {
        int count = 0;
        for (Holder other : holders) {
            count += holder.overlaps(other) ? 1 : 0;
        }
        return count;
    }
}
