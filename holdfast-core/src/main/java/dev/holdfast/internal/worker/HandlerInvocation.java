package dev.holdfast.internal.worker;

import static java.util.Objects.requireNonNull;

import dev.holdfast.Batch;
import dev.holdfast.Job;
import dev.holdfast.hook.HandlerCall;
import dev.holdfast.internal.consumer.ClaimedJob;
import dev.holdfast.internal.consumer.Hooks;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** The jobs that are given to one call of a handler. */
final class HandlerInvocation<T> implements Batch<T>, HandlerCall {
    private final SourceHandler<T> binding;
    private final List<Job<T>> jobs;

    private HandlerInvocation(SourceHandler<T> binding, List<Job<T>> jobs) {
        this.binding = binding;
        this.jobs = Collections.unmodifiableList(jobs);
    }

    /** Calls the handler. A job that cannot be decoded or started fails by itself, and is left out. */
    static <T> void handle(SourceHandler<T> binding, List<ClaimedJob<T>> claimed, Hooks hooks) throws Exception {
        List<Job<T>> started = new ArrayList<>(claimed.size());
        for (ClaimedJob<T> job : claimed) {
            try {
                job.decode(binding.source().codec());
                hooks.listeners().started(job);
                started.add(job);
            } catch (Throwable e) {
                job.failAlone(e);
            }
        }
        if (!started.isEmpty()) {
            hooks.interceptors().around(new HandlerInvocation<>(binding, started));
        }
    }

    @Override
    public void proceed() throws Exception {
        binding.handler().handle(this);
    }

    @Override
    public List<Job<T>> jobs() {
        return jobs;
    }

    @Override
    public List<T> payloads() {
        return jobs.stream().map(Job::payload).toList();
    }

    @Override
    public void fail(Job<T> job, Throwable cause) {
        if (!(jobs.contains(job) && job instanceof ClaimedJob<T> claimed)) {
            throw new IllegalArgumentException(job + " is not in this batch.");
        }
        claimed.failAlone(requireNonNull(cause, "cause"));
    }
}
