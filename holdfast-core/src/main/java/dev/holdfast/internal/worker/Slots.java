package dev.holdfast.internal.worker;

/**
 * The slots that a worker, or one of its handlers, may use. A slot is used by a run, or by a call that may bring one.
 */
final class Slots {
    private final int limit;
    private int used;
    private int recovered;

    Slots(int limit) {
        this.limit = limit;
    }

    int limit() {
        return limit;
    }

    int free() {
        return limit - used;
    }

    /** Recovered work may use half of the slots, so that new work stays prompt. */
    int freeForRecovered() {
        return Math.max(Math.max(limit / 2, 1) - recovered, 0);
    }

    /** Takes slots, of which some may go to recovered work. Negative numbers give them back. */
    void use(int slots, int forRecovered) {
        used += slots;
        recovered += forRecovered;
    }
}
