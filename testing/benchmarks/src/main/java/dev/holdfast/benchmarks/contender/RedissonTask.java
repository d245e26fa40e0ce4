package dev.holdfast.benchmarks.contender;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A job for Redisson's executor. Redisson stores this class with every job, so it is kept small. The worker loads its
 * own copy of the class, so it takes its handler through an interface of the JDK.
 */
public final class RedissonTask implements Runnable, Consumer<Consumer<String>> {
    private final String payload;
    private transient @Nullable Consumer<String> handler;

    RedissonTask(String payload) {
        this.payload = payload;
    }

    @Override
    public void accept(Consumer<String> given) {
        handler = given;
    }

    @Override
    public void run() {
        if (handler != null) {
            handler.accept(payload);
        }
    }
}
