package dev.holdfast.benchmarks.contender;

import dev.holdfast.benchmarks.measure.Arrivals;
import dev.holdfast.benchmarks.measure.Drain;
import dev.holdfast.benchmarks.measure.Latencies;
import dev.holdfast.benchmarks.measure.Outcome;
import dev.holdfast.benchmarks.measure.PacedRun;
import dev.holdfast.benchmarks.measure.Payloads;
import dev.holdfast.benchmarks.measure.TunedSetting;

/** Rqueue, as {@link RqueueApplication} tunes it. It has no bulk enqueue. */
public final class Rqueue implements QueueContender {
    private final String url;

    public Rqueue(String url) {
        this.url = url;
    }

    @Override
    public String name() {
        return "Rqueue";
    }

    @Override
    public TunedSetting concurrency() {
        return TunedSetting.of("concurrency", 16, 64, 256, 1_024);
    }

    @Override
    public void fill(int jobs) throws InterruptedException {
        enqueueSingly(jobs, SINGLE_CALLERS);
    }

    @Override
    public Outcome drain(int jobs, int concurrency) throws InterruptedException {
        try (RqueueApplication rqueue = new RqueueApplication(url, concurrency)) {
            Drain drain = new Drain(jobs);
            rqueue.work(drain::handle);
            return drain.finish(rqueue::unfinished);
        }
    }

    @Override
    public Outcome enqueueSingly(int jobs, int callers) throws InterruptedException {
        try (RqueueApplication rqueue = new RqueueApplication(url, callers)) {
            return new Callers(callers, 1).time(jobs, number -> rqueue.add(Payloads.of(number)), rqueue::unfinished);
        }
    }

    /** One application sends and receives, since Rqueue keeps its queues in a static registry. */
    @Override
    public Latencies deliver(Arrivals arrivals) throws InterruptedException {
        PacedRun run = new PacedRun(arrivals);
        try (RqueueApplication rqueue = new RqueueApplication(url, DEFAULT_CONCURRENCY)) {
            rqueue.work(run::handle);
            return run.sendBlocking(rqueue::add);
        }
    }
}
