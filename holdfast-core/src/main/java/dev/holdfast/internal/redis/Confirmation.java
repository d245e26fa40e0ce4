package dev.holdfast.internal.redis;

import dev.holdfast.Durability;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Function;

/** Has Redis confirm that what was just written on a connection is as safe as a {@link Durability} asks. */
final class Confirmation {
    /** How long one try waits. The call is then repeated, perhaps on a new primary. */
    static final Duration WAIT = Duration.ofMillis(1_500);

    /** The write took effect, but may not last. */
    static final class Missing extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Missing(String message) {
            super(message);
        }
    }

    private final Durability durability;

    Confirmation(Durability durability) {
        this.durability = durability;
    }

    boolean isNeeded() {
        return durability.replicas() > 0 || durability.waitsForAppendOnlyFile();
    }

    /**
     * Sends the waits right behind a write.
     *
     * @param sameConnection sends on the write's connection, since a wait covers only that connection's writes
     */
    CompletableFuture<Reply> confirm(
            CompletableFuture<Reply> write, Function<Request, CompletableFuture<Reply>> sameConnection) {
        String millis = Long.toString(WAIT.toMillis());
        CompletableFuture<Reply> result = write;
        if (durability.replicas() > 0) {
            Request wait = Request.read("WAIT", Integer.toString(durability.replicas()), millis);
            result = require(result, sameConnection.apply(wait), durability.replicas(), "replicas have it");
        }
        if (durability.waitsForAppendOnlyFile()) {
            Request wait = Request.read("WAITAOF", "1", "0", millis);
            result = require(result, sameConnection.apply(wait), 1, "append-only files have it");
        }
        return result;
    }

    private static CompletableFuture<Reply> require(
            CompletableFuture<Reply> write, CompletableFuture<Reply> wait, int needed, String what) {
        // A script that refused has written nothing, and there is nothing to confirm.
        return write.thenCompose(reply -> !reply.is("OK")
                ? CompletableFuture.completedFuture(reply)
                : wait.handle((answer, failure) -> {
                    if (failure != null) {
                        Fault fault = Fault.of(failure);
                        throw fault.isReply() ? new Missing(fault.detail()) : new CompletionException(fault.cause());
                    }
                    long confirmed = answer.number();
                    if (confirmed < needed) {
                        throw new Missing(confirmed + " of " + needed + " " + what);
                    }
                    return reply;
                }));
    }
}
