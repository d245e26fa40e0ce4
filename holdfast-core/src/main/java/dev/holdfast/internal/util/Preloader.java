package dev.holdfast.internal.util;

import java.util.List;

/**
 * Initialises the classes that a client would otherwise first use for its first job or its first failure. A class whose
 * static initialiser meets a full heap is unusable until the JVM ends. {@code -Xlog:class+init} shows which there are.
 */
public final class Preloader {
    static final List<String> CLASSES = List.of(
            "dev.holdfast.internal.consumer.ClaimedJob",
            "dev.holdfast.internal.consumer.Verdict",
            "dev.holdfast.internal.redis.Fault",
            "dev.holdfast.internal.store.Note",
            "dev.holdfast.internal.util.Background",
            "dev.holdfast.internal.util.Durations$Unit",
            "dev.holdfast.internal.worker.Run",
            "dev.holdfast.internal.worker.Run$State",
            "io.lettuce.core.event.connection.JfrConnectionDeactivatedEvent",
            "io.lettuce.core.event.connection.JfrDisconnectedEvent",
            "io.lettuce.core.protocol.DefaultEndpoint$Lazy",
            "io.netty.buffer.ByteBufUtil$HexUtil",
            "io.netty.buffer.PoolArena$1",
            "io.netty.buffer.SimpleLeakAwareByteBuf",
            "io.netty.channel.group.ChannelMatchers",
            "io.netty.util.concurrent.ImmediateEventExecutor",
            "io.netty.util.internal.logging.AbstractInternalLogger$1",
            "java.lang.StackTraceElement$HashedModules",
            "java.time.Duration$1",
            "java.util.Comparators$NaturalOrderComparator",
            "java.util.Formatter",
            "java.util.concurrent.FutureTask",
            "java.util.concurrent.TimeUnit$1",
            "org.slf4j.event.Level",
            "org.slf4j.helpers.FormattingTuple");

    private Preloader() {}

    public static void load() {
        for (String name : CLASSES) {
            try {
                Class.forName(name);
            } catch (ClassNotFoundException | LinkageError absent) {
                // Not every version of a library has it, and not every runtime has the flight recorder.
            }
        }
    }
}
