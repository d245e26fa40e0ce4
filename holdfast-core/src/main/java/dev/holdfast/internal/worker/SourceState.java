package dev.holdfast.internal.worker;

import dev.holdfast.internal.consumer.Feed;
import java.util.List;

/** One source's part in a worker, which all its lanes have in common. It belongs to the fetcher's thread. */
final class SourceState {
    private final SourceHandler<?> binding;
    private final Slots allowance;
    private final PartitionRotation rota = new PartitionRotation();
    private List<? extends Feed> feeds = List.of();

    /** How far the source is ahead of the others, in runs for each unit of its weight. */
    private double lead;

    private boolean yielding;

    SourceState(SourceHandler<?> binding) {
        this.binding = binding;
        this.allowance = new Slots(binding.concurrency());
    }

    SourceHandler<?> binding() {
        return binding;
    }

    Slots allowance() {
        return allowance;
    }

    PartitionRotation rota() {
        return rota;
    }

    /** Returns the source's feeds if they have changed since the last call, and otherwise none. */
    @SuppressWarnings("ReferenceEquality") // A source returns the same list until it changes.
    List<? extends Feed> feedsIfChanged() {
        List<? extends Feed> before = feeds;
        feeds = binding.source().feeds();
        return feeds == before ? List.of() : feeds;
    }

    void noteRun() {
        lead += 1.0 / binding.weight();
    }

    double lead() {
        return lead;
    }

    void setLead(double lead) {
        this.lead = lead;
    }

    /** Returns whether the source must leave the free slots to another for now. */
    boolean isYielding() {
        return yielding;
    }

    void setYielding(boolean yielding) {
        this.yielding = yielding;
    }
}
