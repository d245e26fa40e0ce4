package dev.holdfast.internal.relay;

import dev.holdfast.Holdfast;
import dev.holdfast.HoldfastException;
import dev.holdfast.RedisUnavailableException;
import java.util.Optional;

/** A client, as the starter's health indicator sees it. This is an interface so that a proxy of a client is one too. */
public interface PendingSetup {

    /**
     * Returns why a client that started without Redis has not caught up: a {@link RedisUnavailableException} while it
     * waits, or what Redis has refused. It sends nothing.
     */
    static Optional<HoldfastException> problemOf(Holdfast holdfast) {
        return holdfast instanceof PendingSetup client ? client.setupProblem() : Optional.empty();
    }

    Optional<HoldfastException> setupProblem();
}
