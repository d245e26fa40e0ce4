package dev.holdfast.benchmarks.contender;

import dev.holdfast.Holdfast;
import dev.holdfast.JobQueue;
import dev.holdfast.Worker;
import dev.holdfast.benchmarks.measure.Arrivals;
import dev.holdfast.benchmarks.measure.Candidate;
import dev.holdfast.benchmarks.measure.Drain;
import dev.holdfast.benchmarks.measure.Latencies;
import dev.holdfast.benchmarks.measure.Outcome;
import dev.holdfast.benchmarks.measure.PacedRun;
import dev.holdfast.benchmarks.measure.Payloads;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A Holdfast worker on default settings that serves one queue and any number of idle ones. It keeps running between
 * calls, since its start grows with the number of queues and is no part of what is measured.
 */
public final class CrowdedWorker implements AutoCloseable {
    private final Holdfast consumer;
    private final Worker worker;
    private volatile Consumer<String> handler = payload -> {};

    /** Starts the worker. */
    public CrowdedWorker(String url, int idleQueues) {
        consumer = Holdfast.connect(url);
        try {
            Worker.Builder builder = consumer.worker();
            queues(consumer, idleQueues).forEach(queue -> builder.handle(queue, job -> handler.accept(job.payload())));
            worker = builder.start();
        } catch (RuntimeException e) {
            consumer.close();
            throw e;
        }
    }

    /** Enters a race to drain the first queue. It is paused until a new worker has had this long to settle. */
    public static Candidate draining(String name, String url, int idleQueues, Duration settle) {
        return new Candidate(name, QueueContender.DEFAULT_SLOTS, new HoldfastQueue(url)::fill, (jobs, unused) -> {
            try (Holdfast control = Holdfast.connect(url)) {
                JobQueue<String> busy = HoldfastQueue.queue(control);
                busy.pause();
                try (CrowdedWorker worker = new CrowdedWorker(url, idleQueues)) {
                    Thread.sleep(settle.toMillis());
                    return worker.drain(busy, jobs);
                }
            }
        });
    }

    /** Returns all the queues of such a worker, through this client. */
    public static List<JobQueue<String>> queues(Holdfast holdfast, int idleQueues) {
        return Stream.concat(
                        Stream.of(HoldfastQueue.queue(holdfast)),
                        IntStream.range(0, idleQueues).mapToObj(index -> holdfast.queue("idle-" + index, String.class)))
                .toList();
    }

    /** Sends jobs to these queues in a shuffled order, so that none gets a second job before all have had one. */
    public Latencies deliver(List<JobQueue<String>> queues, Arrivals arrivals) throws InterruptedException {
        List<JobQueue<String>> shuffled = new ArrayList<>(queues);
        Collections.shuffle(shuffled, new Random(1));
        PacedRun run = new PacedRun(arrivals);
        handler = run::handle;
        return run.send((payload, delay) ->
                shuffled.get(Payloads.numberOf(payload) % shuffled.size()).enqueueAsync(payload));
    }

    @Override
    public void close() {
        try (consumer) {
            worker.close();
        }
    }

    private Outcome drain(JobQueue<String> paused, int jobs) throws InterruptedException {
        Drain drain = new Drain(jobs);
        handler = drain::handle;
        paused.resume();
        return drain.finish(() -> jobs - paused.stats().completed());
    }
}
