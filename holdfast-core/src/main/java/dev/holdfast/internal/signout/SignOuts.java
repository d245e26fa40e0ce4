package dev.holdfast.internal.signout;

import dev.holdfast.Holdfast;
import java.time.Duration;

/** The dashboard sessions that have been ended early. They are kept in Redis, so that every process knows of them. */
public interface SignOuts {
    /** A client. This is an interface so that a framework's proxy of a client is one too. */
    interface Host {
        SignOuts signOuts();
    }

    /** Returns the sign-outs of a client's namespace. */
    static SignOuts of(Holdfast holdfast) {
        if (holdfast instanceof Host host) {
            return host.signOuts();
        }
        throw new IllegalArgumentException(
                "A dashboard with a token needs a Holdfast from Holdfast.connect or Holdfast.builder, but got a "
                        + holdfast.getClass().getName() + ".");
    }

    /**
     * Records a sign-out for at least {@code keepFor}.
     *
     * @throws dev.holdfast.HoldfastException if it is not known to be recorded. If Redis is only away, it is recorded
     *     when Redis returns.
     */
    void add(String session, Duration keepFor);

    /** Returns whether a session has been signed out. */
    boolean contains(String session);
}
