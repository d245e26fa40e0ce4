package dev.holdfast.jdbc;

import dev.holdfast.internal.util.Backoff;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A thread that repeats a task until it is stopped. No error ends it, and a run of errors is logged once. */
final class RetryLoop {
    private static final Logger LOG = LoggerFactory.getLogger(Relay.class);
    private static final Duration FIRST_RETRY = Duration.ofMillis(100);
    private static final Duration LONGEST_RETRY = Duration.ofSeconds(5);

    interface Task {
        /** Returns how long to wait before the next run. */
        Duration run(BooleanSupplier stopping) throws SQLException;
    }

    private final Thread thread;
    private final String purpose;
    private final Task task;
    private final Semaphore wakeUps = new Semaphore(0);
    private volatile boolean stopping;
    private int failures;

    /** The thread is a daemon, since a relay may die at any moment without harm. */
    private RetryLoop(String threadName, String purpose, Task task) {
        this.thread = new Thread(this::repeat, threadName);
        this.purpose = purpose;
        this.task = task;
        thread.setDaemon(true);
    }

    static RetryLoop start(String threadName, String purpose, Task task) {
        RetryLoop loop = new RetryLoop(threadName, purpose, task);
        loop.thread.start();
        return loop;
    }

    void wake() {
        if (wakeUps.availablePermits() == 0) {
            wakeUps.release();
        }
    }

    void stop() {
        stopping = true;
        wakeUps.release();
    }

    void await() throws InterruptedException {
        thread.join();
    }

    private void repeat() {
        while (!stopping) {
            try {
                if (wakeUps.tryAcquire(runTask().toNanos(), TimeUnit.NANOSECONDS)) {
                    wakeUps.drainPermits();
                }
            } catch (InterruptedException e) {
                LOG.debug("An interrupt was ignored, since only closing ends a relay.", e);
            }
        }
    }

    private Duration runTask() {
        try {
            Duration wait = task.run(() -> stopping);
            if (failures > 0) {
                LOG.info("The relay can {} again.", purpose);
            }
            failures = 0;
            return wait;
        } catch (SQLException | RuntimeException | Error e) {
            if (failures == 0) {
                LOG.warn("The relay cannot {}, and will keep trying.", purpose, e);
            }
            return Backoff.delay(FIRST_RETRY, LONGEST_RETRY, failures++, 0);
        }
    }
}
