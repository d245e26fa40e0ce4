package dev.holdfast.internal.consumer;

import dev.holdfast.HoldfastException;
import dev.holdfast.Job;
import dev.holdfast.SourceId;
import dev.holdfast.hook.Listener;
import java.util.List;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells a client's listeners, and the log, what has happened to jobs. */
public final class Listeners {
    private static final Logger LOG = LoggerFactory.getLogger(Listeners.class);

    private final List<Listener> listeners;

    public Listeners(List<Listener> listeners) {
        this.listeners = List.copyOf(listeners);
    }

    /** Lets what a listener throws through, to fail the job. */
    public void started(Job<?> job) {
        for (Listener listener : listeners) {
            listener.started(job);
        }
    }

    /** Reports what became of a verdict, given the answer to the call that carried it. */
    public void settled(ClaimedJob<?> job, Verdict verdict, Feed.Batch answer) {
        if (verdict.isGiveBack()) {
            return; // No listener has heard of the job.
        }
        Throwable cause = verdict.cause();
        if (answer.refused().contains(job.delivery())) {
            leaseLost(job);
        } else if (verdict.action() == Verdict.Action.CANCEL) {
            tell(listener -> listener.cancelled(job));
        } else if (job.delivery().isSuperseded()) {
            String after = cause == null ? "its release" : cause.getClass().getName();
            LOG.info("{} gives way to a newer job with its unique key, after {}.", job, after);
            tell(listener -> listener.superseded(job));
        } else if (cause == null) {
            boolean released = verdict.action() == Verdict.Action.RELEASE;
            tell(released ? listener -> listener.released(job) : listener -> listener.completed(job));
        } else if (verdict.action() == Verdict.Action.DIE) {
            // The cause is in the dead letters. It stays out of the log, since its message may quote the payload.
            LOG.warn(
                    "{} has gone to the dead letters, after {}.",
                    job,
                    cause.getClass().getName());
            tell(listener -> listener.died(job, cause));
        } else {
            LOG.debug("{} will run again in {}, after {}.", job, verdict.delay(), cause.getClass());
            tell(listener -> listener.retrying(job, cause, verdict.delay()));
        }
    }

    public void leaseLost(Job<?> job) {
        LOG.warn("{} has lost its lease, so this run does not count.", job);
        tell(listener -> listener.leaseLost(job));
    }

    public void rescued(SourceId source, int jobs) {
        if (jobs > 0) {
            LOG.debug("Rescued {} jobs of '{}'.", jobs, source);
            tell(listener -> listener.rescued(source, jobs));
        }
    }

    public void foundNothing(SourceId source) {
        tell(listener -> listener.foundNothing(source));
    }

    public void redisFailed(HoldfastException failure) {
        tell(listener -> listener.redisFailed(failure));
    }

    private void tell(Consumer<Listener> event) {
        for (Listener listener : listeners) {
            try {
                event.accept(listener);
            } catch (Throwable e) {
                LOG.warn("The listener {} threw {}", listener.getClass().getName(), Causes.text(e));
            }
        }
    }
}
