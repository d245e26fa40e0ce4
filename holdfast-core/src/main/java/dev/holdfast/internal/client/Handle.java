package dev.holdfast.internal.client;

import dev.holdfast.internal.worker.Served;

/** A source that a client gave out. */
interface Handle<T> extends Served<T> {

    Client client();
}
