package dev.holdfast;

import dev.holdfast.internal.util.Limits;

/**
 * What an enqueue or a publish waits for, beyond the primary's memory. The jobs that share a call share its wait. A
 * call that is not confirmed is repeated until the client's timeout, and then throws {@link OutcomeUnknownException}.
 *
 * <p>Claims and completions never wait, so a failover can make a job run again, but not lose it.
 */
public final class Durability {
    private static final Durability NONE = new Durability(0, false);

    private final int replicas;
    private final boolean appendOnlyFile;

    private Durability(int replicas, boolean appendOnlyFile) {
        this.replicas = replicas;
        this.appendOnlyFile = appendOnlyFile;
    }

    /** Waits for nothing. This is the default. */
    public static Durability none() {
        return NONE;
    }

    /** Waits until this many replicas have the job. Only waiting for all of them makes every failover safe. */
    public static Durability replicas(int replicas) {
        return new Durability(Limits.positive("replicas", replicas), false);
    }

    /** Waits until the primary has flushed the job to its append-only file. It needs Redis 7.2 or later. */
    public static Durability appendOnlyFile() {
        return NONE.andAppendOnlyFile();
    }

    /** Also waits for the primary's append-only file. */
    public Durability andAppendOnlyFile() {
        return new Durability(replicas, true);
    }

    /** Returns how many replicas are waited for. */
    public int replicas() {
        return replicas;
    }

    /** Returns whether the append-only file is waited for. */
    public boolean waitsForAppendOnlyFile() {
        return appendOnlyFile;
    }

    @Override
    public String toString() {
        return replicas + " replicas" + (appendOnlyFile ? " and the append-only file" : "");
    }
}
