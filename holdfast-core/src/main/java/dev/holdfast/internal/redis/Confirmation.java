package dev.holdfast.internal.redis;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.holdfast.Durability;
import dev.holdfast.internal.redis.ReplicaQuorum.Demand;
import dev.holdfast.internal.util.Futures;
import dev.holdfast.internal.util.OneAtATime;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Has Redis confirm that the writes of one connection are as safe as a {@link Durability} asks.
 *
 * <p>A wait covers only its own connection's writes, and holds that connection up. So there is one wait at a time, for
 * all the writes that are pending. Replies come in the order in which Redis ran the commands, so a wait covers exactly
 * the writes whose replies came before its own.
 */
final class Confirmation {
    /** How long one wait lasts. A call that it does not confirm is then repeated, perhaps on a new primary. */
    static final Duration WAIT = Duration.ofMillis(1_500);

    /** How much longer a reply may take on this connection, behind a wait for replicas and one for the disk. */
    static final Duration HELD_UP = WAIT.multipliedBy(2);

    /** The write took effect, but may not last. */
    static final class Missing extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Missing(String message) {
            super(message);
        }
    }

    private final Transport transport;
    private final Connection connection;
    private final Durability durability;
    private final ReplicaQuorum quorum;

    // Guarded by this.
    private List<CompletableFuture<@Nullable Void>> pending = new ArrayList<>();
    private final OneAtATime waiting = new OneAtATime();

    /** {@code quorum} is asked only if the durability names no number of replicas. */
    Confirmation(Transport transport, Connection connection, Durability durability, ReplicaQuorum quorum) {
        this.transport = transport;
        this.connection = connection;
        this.durability = durability;
        this.quorum = quorum;
    }

    /** Returns whether a write is now followed by a wait. */
    boolean isNeeded() {
        return isNeeded(demand());
    }

    /** Returns a future that ends once a write, whose reply has come, is confirmed. It may fail as {@link Missing}. */
    CompletableFuture<@Nullable Void> confirm(Duration replyTimeout) {
        if (!isNeeded()) {
            return completedFuture(null);
        }
        CompletableFuture<@Nullable Void> confirmed = new CompletableFuture<>();
        synchronized (this) {
            pending.add(confirmed);
        }
        startWait(replyTimeout);
        return confirmed;
    }

    private Demand demand() {
        return durability.replicas() > 0 ? new Demand(durability.replicas(), WAIT) : quorum.demand();
    }

    private boolean isNeeded(Demand demand) {
        return demand.replicas() > 0 || durability.waitsForAppendOnlyFile();
    }

    /** Does nothing while one is under way. Right behind a write, it saves {@link #confirm} a round trip. */
    void startWait(Duration replyTimeout) {
        Demand demand = demand();
        synchronized (this) {
            if ((pending.isEmpty() && !isNeeded(demand)) || !waiting.tryStart()) {
                return;
            }
        }
        List<Request> waits = new ArrayList<>(2);
        if (demand.replicas() > 0) {
            waits.add(Request.read("WAIT", Integer.toString(demand.replicas()), millis(demand.limit())));
        }
        if (durability.waitsForAppendOnlyFile()) {
            waits.add(Request.read("WAITAOF", "1", "0", millis(WAIT)));
        }
        List<NumberedCommand> commands =
                waits.stream().map(wait -> wait.toCommand(false)).toList();
        // This is set up before the first wait is sent, so that it runs at that reply and takes no later write.
        CompletableFuture<List<CompletableFuture<@Nullable Void>>> covered = commands.isEmpty()
                ? completedFuture(takePending())
                : commands.get(0).handle((reply, failure) -> takePending());
        CompletableFuture<?> judged = Futures.all(
                        commands.stream().map(wait -> transport.send(connection, wait, replyTimeout.plus(HELD_UP))))
                .thenAccept(answers -> judge(demand, answers));
        Futures.whenDone(
                covered,
                writes -> Futures.whenDone(
                        judged,
                        done -> endWait(writes, null, replyTimeout),
                        failure -> endWait(writes, failure, replyTimeout)),
                never -> {});
    }

    private synchronized List<CompletableFuture<@Nullable Void>> takePending() {
        List<CompletableFuture<@Nullable Void>> taken = pending;
        pending = new ArrayList<>();
        return taken;
    }

    private void judge(Demand demand, List<Reply> answers) {
        int confirmed = demand.replicas() > 0 ? (int) answers.get(0).number() : 0;
        if (durability.replicas() > 0 ? confirmed < demand.replicas() : !quorum.accepts(demand, confirmed)) {
            throw new Missing(confirmed + " of " + demand.replicas() + " replicas have it");
        }
        if (durability.waitsForAppendOnlyFile()
                && answers.get(answers.size() - 1).number() < 1) {
            throw new Missing("the append-only file has not been flushed");
        }
    }

    private void endWait(
            List<CompletableFuture<@Nullable Void>> writes, @Nullable Throwable failure, Duration replyTimeout) {
        boolean more;
        synchronized (this) {
            waiting.end();
            more = !pending.isEmpty();
        }
        if (more) {
            startWait(replyTimeout);
        }
        for (CompletableFuture<@Nullable Void> write : writes) {
            if (failure == null) {
                write.complete(null);
            } else {
                write.completeExceptionally(failure);
            }
        }
    }

    /** A limit of 0 would mean for ever. */
    private static String millis(Duration limit) {
        return Long.toString(limit.toMillis() + 1);
    }
}
