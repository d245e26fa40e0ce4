package dev.holdfast.internal.worker;

import java.util.List;

/**
 * Which of a worker's sources must leave the free slots to another. None waits for a source that cannot use them: one
 * that is empty, paused, limited, failing or at its own concurrency.
 */
enum SourceOrder {
    /** Each takes what is free when its turn comes. */
    IN_TURN {
        @Override
        void apply(List<SourceState> shares, int slots, long now) {}
    },

    /** Of those with a backlog, the one that has had the fewest runs for its weight goes next. */
    BY_WEIGHT {
        @Override
        void apply(List<SourceState> shares, int slots, long now) {
            double least = shares.stream()
                    .filter(share -> share.allowance().free() > 0 && hasBacklog(share, now))
                    .mapToDouble(SourceState::lead)
                    .min()
                    .orElse(0);
            for (SourceState share : shares) {
                // A source saves nothing up while it is idle, and no source is ever more than two turns off.
                boolean backlog = hasBacklog(share, now);
                share.setLead(Math.min(Math.max(share.lead() - least, backlog ? -2.0 * slots : 0), 2.0 * slots));
                share.setYielding(backlog && share.lead() > 0);
            }
        }
    },

    /** A source waits until those before it are known to be empty. */
    IN_ORDER {
        @Override
        void apply(List<SourceState> shares, int slots, long now) {
            boolean wanted = false;
            for (SourceState share : shares) {
                share.setYielding(wanted);
                wanted |= share.allowance().free() > 0 && share.rota().anyLane(lane -> lane.mayHaveJobs(now));
            }
        }
    };

    /**
     * Tells each source whether it yields. They come in the order in which they were added, and share {@code slots}.
     */
    abstract void apply(List<SourceState> shares, int slots, long now);

    private static boolean hasBacklog(SourceState share, long now) {
        return share.rota().anyLane(lane -> lane.canWorkOffBacklog(now));
    }
}
