package dev.holdfast.internal.worker;

import dev.holdfast.internal.feed.Delivery;
import dev.holdfast.internal.feed.Verdict;
import dev.holdfast.internal.job.ClaimedJob;
import dev.holdfast.internal.job.Listeners;
import dev.holdfast.internal.util.Durations;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One job's time in a slot. It ends once: by its handler, or from outside by a timeout, a lost lease or a shutdown.
 * Whichever comes first decides, and a handler's late result is dropped.
 */
final class Run<T> implements Runnable {
    private static final Logger LOG = LoggerFactory.getLogger(Run.class);

    /** How long an interrupted handler keeps its slot before it is reported as stuck. */
    private static final Duration TIME_TO_YIELD = Duration.ofSeconds(1);

    /** Hears of the end of a run once, and that its slot is free once. */
    interface Observer {
        /** The verdict is null if the lease was lost, which leaves nothing to settle. */
        void ended(Run<?> run, @Nullable Verdict verdict, boolean vacated);

        void vacated(Run<?> run);
    }

    private enum State {
        QUEUED,
        RUNNING,
        /** Ended from outside, with the handler still in its slot. */
        INTERRUPTED,
        /** Still running, but no longer counted as using a slot. */
        STUCK,
        DONE
    }

    private final Binding<T> binding;
    private final ClaimedJob<T> job;
    private final HandlerPool pool;
    private final Listeners listeners;
    private final Observer observer;

    // Guarded by this, so that an interrupt never reaches a thread that has moved on to another job.
    private State state = State.QUEUED;
    private @Nullable Thread thread;
    private boolean toldToStop;

    Run(Binding<T> binding, Delivery delivery, HandlerPool pool, Listeners listeners, Observer observer) {
        this.binding = binding;
        this.job = new ClaimedJob<>(delivery, binding.retry());
        this.pool = pool;
        this.listeners = listeners;
        this.observer = observer;
    }

    ClaimedJob<T> job() {
        return job;
    }

    @Override
    public void run() {
        if (!begin()) {
            return;
        }
        // If even describing a failure fails, as it may with no memory left, the job is at least given back.
        Verdict verdict = Verdict.RELEASE;
        try {
            verdict = handle();
        } finally {
            finish(verdict);
        }
    }

    private synchronized boolean begin() {
        if (state != State.QUEUED) {
            return false;
        }
        state = State.RUNNING;
        thread = Thread.currentThread();
        return true;
    }

    private Verdict handle() {
        Future<?> alarm = null;
        try {
            Optional<Duration> timeout = job.delivery().timeout().or(binding::timeout);
            if (timeout.isPresent()) {
                alarm = pool.schedule(timeout.get(), () -> timeOut(timeout.get()));
            }
            job.decode(binding.source().codec());
            listeners.started(job);
            binding.handler().handle(job);
            return job.success();
        } catch (Throwable e) {
            return job.failure(e);
        } finally {
            if (alarm != null) {
                alarm.cancel(false);
            }
        }
    }

    private synchronized void finish(Verdict verdict) {
        switch (state) {
            case RUNNING -> observer.ended(this, verdict, true);
            case INTERRUPTED -> observer.vacated(this);
            case STUCK -> pool.resize(-1);
            case QUEUED, DONE -> throw new IllegalStateException("A run that is " + state + " cannot finish.");
        }
        state = State.DONE;
        thread = null;
    }

    private synchronized void timeOut(Duration timeout) {
        if (thread != null) {
            TimeoutException cause =
                    new TimeoutException("The handler timed out after " + Durations.text(timeout) + ".");
            cause.setStackTrace(thread.getStackTrace());
            abort(job.failure(cause));
        }
    }

    /**
     * Fails the job if its handler is inside {@link System#exit}, from which it will never return. Were it released like
     * the others, it would end one worker after another for ever.
     */
    synchronized void failIfExiting() {
        StackTraceElement[] stack = thread == null ? new StackTraceElement[0] : thread.getStackTrace();
        if (Stream.of(stack).anyMatch(Run::isExit)) {
            Exception cause = new IllegalStateException("The handler called System.exit.");
            cause.setStackTrace(stack);
            abort(job.failure(cause));
        }
    }

    private static boolean isExit(StackTraceElement frame) {
        return frame.getClassName().equals(Runtime.class.getName())
                && frame.getMethodName().equals("exit");
    }

    /** Ends the run from outside, unless it has ended already. The verdict is null if the lease was lost. */
    @SuppressWarnings("FutureReturnValueIgnored") // The check does nothing once the handler has returned.
    synchronized void abort(@Nullable Verdict verdict) {
        if (state == State.QUEUED) {
            state = State.DONE;
            observer.ended(this, verdict, true);
        } else if (state == State.RUNNING && thread != null) {
            state = State.INTERRUPTED;
            job.cancel();
            observer.ended(this, verdict, false);
            pool.schedule(TIME_TO_YIELD, this::reportIfStuck);
            thread.interrupt();
        }
    }

    /**
     * Interrupts the handler of a job that someone has cancelled. The run keeps its lease until the handler returns, so
     * that the next job of its order key cannot start beside it.
     */
    synchronized void interruptIfCancelled() {
        if (state == State.RUNNING
                && thread != null
                && !toldToStop
                && job.delivery().isCancelled()) {
            toldToStop = true;
            thread.interrupt();
        }
    }

    /** Java cannot end a thread, so a stuck one is left behind, and its slot gets a new one. */
    private synchronized void reportIfStuck() {
        if (state == State.INTERRUPTED && thread != null) {
            state = State.STUCK;
            pool.resize(1);
            observer.vacated(this);
            Exception where = new Exception("The stack of " + thread.getName());
            where.setStackTrace(thread.getStackTrace());
            LOG.error("The handler of {} is stuck: thread {} ignores interruption.", job, thread.getName(), where);
        }
    }

    synchronized boolean isOnCurrentThread() {
        return Thread.currentThread().equals(thread);
    }
}
