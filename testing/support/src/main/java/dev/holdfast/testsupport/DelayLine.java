package dev.holdfast.testsupport;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;

/** Runs tasks in their order, each a fixed time after it was given. With no delay, it runs them at once. */
final class DelayLine implements Executor, AutoCloseable {
    private final long delayNanos;

    /** It starts its thread only when it is first used. */
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();

    DelayLine(Duration delay) {
        delayNanos = delay.toNanos();
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // Nobody waits for a task.
    public void execute(Runnable task) {
        if (delayNanos == 0) {
            task.run();
        } else {
            timer.schedule(task, delayNanos, NANOSECONDS);
        }
    }

    /** Drops the tasks that are still waiting. */
    @Override
    public void close() {
        timer.shutdownNow();
    }
}
