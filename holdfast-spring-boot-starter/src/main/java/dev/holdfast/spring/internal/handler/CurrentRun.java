package dev.holdfast.spring.internal.handler;

import dev.holdfast.Job;
import java.lang.reflect.Method;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The call of a handler method that a thread is making, for code that runs inside the bean's proxy.
 *
 * @param result takes what the method has returned, and throws if that cannot be stored
 */
record CurrentRun(Method method, List<Job<Object>> jobs, Consumer<Object> result) {
    private static final ThreadLocal<@Nullable CurrentRun> ON_THREAD = new ThreadLocal<>();

    static @Nullable CurrentRun get() {
        return ON_THREAD.get();
    }

    void perform(Callable<@Nullable Object> call) throws Exception {
        ON_THREAD.set(this);
        try {
            keep(call.call());
        } finally {
            ON_THREAD.remove();
        }
    }

    /** Throws if the run has failed although its method has returned. */
    void checkSuccess(@Nullable Object returned) {
        if (jobs.stream().allMatch(Job::isCancelled)) {
            throw new CancellationException("The run was cancelled, so its changes were rolled back.");
        }
        keep(returned);
    }

    private void keep(@Nullable Object returned) {
        if (returned != null) {
            result.accept(returned);
        }
    }
}
