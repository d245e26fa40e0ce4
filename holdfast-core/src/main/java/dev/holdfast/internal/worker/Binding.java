package dev.holdfast.internal.worker;

import dev.holdfast.Codec;
import dev.holdfast.Handler;
import dev.holdfast.RetryPolicy;
import dev.holdfast.internal.feed.Feed;
import java.time.Duration;
import java.util.Optional;

/** A source with its handler, and with the worker's settings filled in where the handler has none. */
record Binding<T>(
        Feed feed,
        Codec<T> codec,
        Handler<T> handler,
        RetryPolicy retry,
        Optional<Duration> timeout,
        int concurrency) {}
