package dev.holdfast.internal.client;

import dev.holdfast.internal.worker.WorkerSource;

/** A source that a client gave out. */
interface Handle<T> extends WorkerSource<T> {

    Client client();
}
