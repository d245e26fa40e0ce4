package dev.holdfast.testkit;

import dev.holdfast.Job;
import dev.holdfast.hook.Listener;
import dev.holdfast.testkit.JobRun.Outcome;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Notes how runs end. */
final class Recorder implements Listener {
    private final List<JobRun> runs = new ArrayList<>();

    /** Returns the runs since the last call. */
    synchronized List<JobRun> take() {
        List<JobRun> taken = List.copyOf(runs);
        runs.clear();
        return taken;
    }

    @Override
    public synchronized void completed(Job<?> job) {
        runs.add(new JobRun(job, Outcome.COMPLETED, null));
    }

    @Override
    public synchronized void retrying(Job<?> job, Throwable cause, Duration delay) {
        runs.add(new JobRun(job, Outcome.RETRYING, cause));
    }

    @Override
    public synchronized void died(Job<?> job, Throwable cause) {
        runs.add(new JobRun(job, Outcome.DEAD, cause));
    }

    @Override
    public synchronized void released(Job<?> job) {
        runs.add(new JobRun(job, Outcome.REDELIVERED, null));
    }
}
