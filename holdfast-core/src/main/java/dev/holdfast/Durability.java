package dev.holdfast;

import dev.holdfast.internal.util.Limits;

/**
 * What an enqueue or a publish waits for, beyond the primary's memory. The jobs that are pending on one primary share a
 * wait. A call that is not confirmed is repeated until the client's timeout, and then throws {@link
 * OutcomeUnknownException}.
 *
 * <p>Claims and completions never wait, so a failover can make a job run again, but not lose it.
 */
public final class Durability {
    private static final Durability DEFAULTS = new Durability(true, 0, false);
    private static final Durability NONE = new Durability(false, 0, false);

    private final boolean onlineReplicas;
    private final int replicas;
    private final boolean appendOnlyFile;

    private Durability(boolean onlineReplicas, int replicas, boolean appendOnlyFile) {
        this.onlineReplicas = onlineReplicas;
        this.replicas = replicas;
        this.appendOnlyFile = appendOnlyFile;
    }

    /**
     * Waits for the replicas that the primary has online, and for nothing where it has none.
     *
     * <p>A replica that stops answering is left out if another confirms. When the last one disconnects, calls wait up
     * to 10 seconds for it to return, and then go on unconfirmed. So they do on a server that forbids {@code WAIT},
     * which {@link Holdfast#doctor()} reports.
     */
    public static Durability defaults() {
        return DEFAULTS;
    }

    /** Waits for nothing, so a failover can lose the newest jobs. */
    public static Durability none() {
        return NONE;
    }

    /**
     * Waits until this many replicas have the job, and never goes on with fewer. A server that forbids {@code WAIT} is
     * refused. Any replica may be promoted, so name them all.
     */
    public static Durability replicas(int replicas) {
        return new Durability(false, Limits.positive("replicas", replicas), false);
    }

    /** Waits as {@link #defaults()} does, {@linkplain #andAppendOnlyFile() and for the append-only file}. */
    public static Durability appendOnlyFile() {
        return DEFAULTS.andAppendOnlyFile();
    }

    /**
     * Also waits until the primary has flushed the job to its append-only file. A server that cannot tell that truly is
     * refused: it takes Redis 8, or Valkey or Redis 7.2 with {@code appendfsync always}.
     */
    public Durability andAppendOnlyFile() {
        return new Durability(onlineReplicas, replicas, true);
    }

    /** Returns whether the replicas that are online are waited for, as under {@link #defaults()}. */
    public boolean waitsForOnlineReplicas() {
        return onlineReplicas;
    }

    /** Returns the fixed number of replicas that are waited for, or 0 if there is none. */
    public int replicas() {
        return replicas;
    }

    /** Returns whether the append-only file is waited for. */
    public boolean waitsForAppendOnlyFile() {
        return appendOnlyFile;
    }

    @Override
    public String toString() {
        return (onlineReplicas ? "the replicas that are online" : replicas + (replicas == 1 ? " replica" : " replicas"))
                + (appendOnlyFile ? " and the append-only file" : "");
    }
}
