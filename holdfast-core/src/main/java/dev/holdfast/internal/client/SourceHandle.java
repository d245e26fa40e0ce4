package dev.holdfast.internal.client;

import dev.holdfast.Codec;
import dev.holdfast.SourceId;
import dev.holdfast.internal.worker.WorkerSource;

/** A queue or a group that a client gave out, seen through one codec. */
abstract class SourceHandle<T> implements WorkerSource<T> {
    final Client client;
    final Codec<T> codec;
    private final SourceId id;

    SourceHandle(Client client, SourceId id, Codec<T> codec) {
        this.client = client;
        this.id = id;
        this.codec = codec;
    }

    @Override
    public final SourceId id() {
        return id;
    }

    @Override
    public final Codec<T> codec() {
        return codec;
    }

    public final int workerCount() {
        return client.workerRegistry().count(id);
    }
}
