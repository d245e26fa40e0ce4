package dev.holdfast.internal.redis;

import java.util.concurrent.CompletableFuture;

/** Sends requests to one server. */
@FunctionalInterface
public interface Sender {
    CompletableFuture<Reply> send(Request request);
}
