package dev.holdfast.internal.worker;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * Slots that some sources share, and how many of them each is due. This is part of the {@link ClaimPlanner}.
 *
 * <p>By weight, 10 slots give 9 to a source of weight 9 and one to a source of weight 1, however long their jobs take.
 * What a source cannot use is divided among the others. Of 4 slots they would be due 3.6 and 0.4. So the first gets 3,
 * and the spare one goes to whichever has had less than its part of the time in slots.
 */
final class SlotPool {
    /** How far back the time in slots is made up for. */
    private static final double MOST_EXCESS = Duration.ofMinutes(1).toNanos();

    private static final Comparator<SourceState> BY_NUMBER = Comparator.comparingInt(source -> source.number);
    private static final Comparator<SourceState> FIRST_SATISFIED =
            Comparator.comparingDouble(source -> (double) source.wanted / source.weight);
    private static final Comparator<SourceState> MOST_OWED =
            Comparator.<SourceState>comparingDouble(source -> source.excess).thenComparingInt(source -> -source.weight);
    private static final Comparator<SourceState> FEWEST_SLOTS = Comparator.<SourceState>comparingDouble(
                    source -> (double) source.slotsUsed() / source.weight)
            .thenComparing(MOST_OWED);

    /** How sources share slots. */
    enum Order {
        BY_WEIGHT,
        /** A source gets what those that were added before it cannot use. */
        STRICT
    }

    final int size;

    /** The sources that have anything to do, in the order in which they are offered free slots. */
    final List<SourceState> active = new ArrayList<>();

    private final Order order;

    /** The sources that want more than they are due. */
    private final List<SourceState> contenders = new ArrayList<>();

    private int used;
    private int shared;

    SlotPool(int size, Order order) {
        this.size = size;
        this.order = order;
    }

    int free() {
        return size - used;
    }

    /** Takes slots, or with a negative number gives them back. */
    void use(int count) {
        used += count;
    }

    void forgetWork() {
        used = 0;
        active.clear();
    }

    /** Returns a source's part of something that the active sources divide as they do the slots. */
    int partOf(int whole, SourceState source) {
        return (int) ((long) whole * source.share / Math.max(shared, 1));
    }

    /** Sets the share of each active source. */
    void divide(long now) {
        chargeContenders();
        int left = size;
        contenders.clear();
        int forPoll = slotsForPoll(now);
        for (SourceState source : active) {
            source.wanted = slotsWanted(source, forPoll, now);
            if (source.wanted > source.slotsUsed() || source.hasBacklog(now)) {
                contenders.add(source);
            } else {
                left -= source.settleFor(source.slotsUsed());
            }
        }
        shared = size - (order == Order.STRICT ? divideInOrder(left) : divideByWeight(left));
        active.sort(order == Order.STRICT ? BY_NUMBER : FEWEST_SLOTS);
    }

    /** A poll mostly finds nothing, so it takes no more than one slot from a source that has a use for it. */
    private int slotsForPoll(long now) {
        for (SourceState source : active) {
            if (source.hasBacklog(now)) {
                return 1;
            }
        }
        return Math.max(free() / Math.max(active.size(), 1), 1);
    }

    private int slotsWanted(SourceState source, int forPoll, long now) {
        if (source.hasBacklog(now) || (order == Order.STRICT && source.mayHaveJobs(now))) {
            return source.concurrency;
        }
        return Math.min(source.load() + (source.isPollDue(now) ? forPoll : 0), source.concurrency);
    }

    private int divideInOrder(int slots) {
        int left = slots;
        contenders.sort(BY_NUMBER);
        for (SourceState source : contenders) {
            left -= source.settleFor(Math.min(source.wanted, left));
        }
        contenders.clear();
        return left;
    }

    /** Returns the slots that nobody wants. */
    private int divideByWeight(int slots) {
        int left = slots;
        long weights = weightOfContenders();
        contenders.sort(FIRST_SATISFIED);
        int satisfied = 0;
        for (SourceState source : contenders) {
            if (source.wanted * weights > (long) left * source.weight) {
                break;
            }
            left -= source.settleFor(source.wanted);
            weights -= source.weight;
            satisfied++;
        }
        contenders.subList(0, satisfied).clear();

        int spare = left;
        for (SourceState source : contenders) {
            source.share = (int) ((long) left * source.weight / weights);
            spare -= source.share;
        }
        contenders.sort(MOST_OWED);
        for (SourceState source : contenders) {
            if (spare > 0 && (long) left * source.weight % weights != 0) {
                source.share++;
                spare--;
            }
        }
        return spare;
    }

    /** Compares what each has used since the last plan with its part of what they all have. */
    private void chargeContenders() {
        double usage = 0;
        for (SourceState source : contenders) {
            usage += source.usage;
        }
        long weights = weightOfContenders();
        for (SourceState source : contenders) {
            double excess = source.excess + source.usage - usage * source.weight / weights;
            source.excess = Math.max(Math.min(excess, MOST_EXCESS), -MOST_EXCESS);
        }
    }

    private long weightOfContenders() {
        long weights = 0;
        for (SourceState source : contenders) {
            weights += source.weight;
        }
        return weights;
    }
}
