package dev.holdfast.internal.consumer;

/** The user's code that a client calls, apart from handlers and codecs. */
public record Hooks(Listeners listeners, Interceptors interceptors) {}
