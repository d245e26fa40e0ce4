package dev.holdfast.internal.worker;

/** One source's part in a worker, which all its lanes have in common. It belongs to the fetcher's thread. */
final class Share {
    private final Binding<?> binding;
    private final Allowance allowance;
    private final Rota rota = new Rota();

    /** How far the source is ahead of the others, in runs for each unit of its weight. */
    private double lead;

    private boolean yielding;

    Share(Binding<?> binding) {
        this.binding = binding;
        this.allowance = new Allowance(binding.concurrency());
    }

    Binding<?> binding() {
        return binding;
    }

    Allowance allowance() {
        return allowance;
    }

    Rota rota() {
        return rota;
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
