package dev.holdfast.internal.worker;

import dev.holdfast.Handler;
import dev.holdfast.RetryPolicy;
import java.time.Duration;
import java.util.Optional;

/** A source with its handler, and with the worker's settings filled in where the handler has none. */
record Binding<T>(
        Served<T> source, Handler<T> handler, RetryPolicy retry, Optional<Duration> timeout, int concurrency) {}
