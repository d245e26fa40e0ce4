package dev.holdfast.spring.internal.handler;

import dev.holdfast.Handler;

/** The inbox, as far as handler methods need it. They work without its libraries. */
public interface TransactionalInbox {

    /** Returns a handler that runs in a transaction, which records each job and skips one that is recorded. */
    <T> Handler<T> once(String effect, Handler<T> handler);
}
