package dev.holdfast.internal.redis;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.holdfast.internal.util.MonotonicClock;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * Counts the replicas that one primary has online, whether or not they answer. One count runs at a time.
 *
 * <p>{@code INFO} tells. Where that is denied, {@code WAIT 0 0} must do, which counts the replicas that have all that
 * its connection has written. On a connection that never writes, those are all of them.
 *
 * <p>Redis 7.0 is harder. There {@code WAIT} counts the replicas that have all that anyone had written at the
 * connection's previous command, so one that has stopped answering looks like one that is gone. A spare connection that
 * has been idle since before the trouble can tell the two apart, but only once, since asking is a command too. If it
 * finds the replica still there, the replica is counted until Redis would have dropped it by default.
 */
final class ReplicaCounter implements AutoCloseable {
    private static final Request COUNT = Request.read("WAIT", "0", "0");
    private static final Duration REPLY = Duration.ofSeconds(3);
    private static final Duration DEFAULT_REPL_TIMEOUT = Duration.ofSeconds(60);

    private final Link link;
    private final Link spare;

    // For Redis 7.0. One count ends before the next starts, and the futures between them order these fields.
    private boolean first = true;
    private boolean spareAsked;
    private int last;
    private long countedUntil;

    /** The links make no connection unless {@code INFO} is denied. */
    ReplicaCounter(Supplier<Link> links) {
        this.link = links.get();
        this.spare = links.get();
    }

    /** Counts, with {@code INFO} on {@code server} if the facts show that to be allowed. */
    CompletableFuture<Integer> count(ServerFacts facts, Sender server) {
        if (facts.info("connected_slaves").isPresent()) {
            return server.send(Request.read("INFO", "replication")).thenApply(reply -> (int) reply.text()
                    .lines()
                    .filter(line -> line.contains(",state=online"))
                    .count());
        }
        return facts.isAtLeast(7, 2) ? ask(link, COUNT) : countOnRedis70();
    }

    private CompletableFuture<Integer> countOnRedis70() {
        // Left alone, replicas report once a second. A wait that blocks asks them to report at once.
        int expected = first ? 1 : last;
        Request prompting = Request.read("WAIT", Integer.toString(expected), expected == 0 ? "0" : "500");
        // A spare that is new knows nothing of the time before.
        boolean spareLost = spare.isBroken();
        return spare.connection()
                .thenCompose(opened -> ask(link, prompting))
                .thenCompose(answering -> {
                    first = false;
                    if (answering >= last) {
                        spareAsked = false;
                        return completedFuture(answering);
                    }
                    if (spareAsked) {
                        return completedFuture(!spareLost && MonotonicClock.now() < countedUntil ? last : answering);
                    }
                    spareAsked = true;
                    countedUntil = MonotonicClock.after(DEFAULT_REPL_TIMEOUT);
                    return ask(spare, COUNT);
                })
                .thenApply(online -> last = online);
    }

    private static CompletableFuture<Integer> ask(Link on, Request wait) {
        return on.send(wait, REPLY).thenApply(reply -> (int) reply.number());
    }

    @Override
    public void close() {
        link.close();
        spare.close();
    }
}
