package dev.holdfast.testsupport;

import java.util.concurrent.CompletableFuture;

/** A reply that {@link FaultProxy#dropReply} has kept, or will keep, from its client. */
public final class DroppedReply {
    private final Aftermath aftermath;
    private final CompletableFuture<String> dropped = new CompletableFuture<>();

    DroppedReply(Aftermath aftermath) {
        this.aftermath = aftermath;
    }

    /**
     * Waits until Redis has run the request and its reply has been dropped.
     *
     * @return the reply as it was on the wire, such as {@code ":1\r\n"}
     * @throws AssertionError if that has not happened within 30 seconds
     */
    public String await() {
        return Futures.await(dropped, "a reply to drop");
    }

    /** Says whether the reply has been dropped yet. */
    public boolean happened() {
        return dropped.isDone();
    }

    void strike(Trap trap, Link link, Frame request) {
        link.sendToServer(request, reply -> {
            if (reply.isError("NOSCRIPT")) {
                // Nothing ran. The reply worth losing is the one to the client's next try.
                trap.rearm();
                link.sendToClient(reply);
            } else {
                link.sever(aftermath);
                dropped.complete(reply.toString());
            }
        });
    }
}
