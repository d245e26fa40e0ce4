package dev.holdfast.testsupport;

import java.util.concurrent.CompletableFuture;

/** A request that {@link FaultProxy#holdBack} has kept, or will keep, from Redis. */
public final class HeldRequest {
    private final Aftermath aftermath;
    private final CompletableFuture<Caught> caught = new CompletableFuture<>();

    private record Caught(Link link, Frame request) {}

    HeldRequest(Aftermath aftermath) {
        this.aftermath = aftermath;
    }

    /**
     * Waits until a request has been caught, and returns it.
     *
     * @throws AssertionError if none is caught within 30 seconds
     */
    public Request await() {
        return new Request(awaitCaught().request());
    }

    /**
     * Lets the request reach Redis at last, and waits until it has run. It travels on its original connection to the
     * server, with that connection's user and database, even if the client has gone. Call this once.
     *
     * @return the reply as it was on the wire; the client never gets it
     * @throws AssertionError if no request is caught, or no reply comes, within 30 seconds
     */
    public String deliver() {
        Caught held = awaitCaught();
        CompletableFuture<Frame> reply = new CompletableFuture<>();
        try {
            held.link().sendToServer(held.request(), reply::complete);
            return Futures.await(reply, "the reply to a held request").toString();
        } finally {
            held.link().close();
        }
    }

    void strike(Link link, Frame request) {
        link.keepServerSideOpen();
        link.sever(aftermath);
        caught.complete(new Caught(link, request));
    }

    private Caught awaitCaught() {
        return Futures.await(caught, "a request to hold back");
    }
}
