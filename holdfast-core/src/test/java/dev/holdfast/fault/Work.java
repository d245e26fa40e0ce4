package dev.holdfast.fault;

import static dev.holdfast.support.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.Enqueued;
import dev.holdfast.Group;
import dev.holdfast.GroupStats;
import dev.holdfast.Handler;
import dev.holdfast.Holdfast;
import dev.holdfast.Job;
import dev.holdfast.JobQueue;
import dev.holdfast.QueueStats;
import dev.holdfast.RetryPolicy;
import dev.holdfast.Source;
import dev.holdfast.SourceId;
import dev.holdfast.Topic;
import dev.holdfast.Worker;
import dev.holdfast.hook.Listener;
import dev.holdfast.support.TestRedis;
import dev.holdfast.support.Waits;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;

/** A queue or a group, behind what the two have in common. It hears and keeps what becomes of its jobs. */
final class Work implements Listener {
    enum Kind {
        QUEUE,
        GROUP
    }

    /** One call of the handler. */
    record Run(String payload, int attempt) {}

    private final Holdfast holdfast;
    private final Source<String> source;
    private final Function<List<String>, List<Enqueued>> adder;
    private final Queue<Run> runs = new ConcurrentLinkedQueue<>();
    private final AtomicInteger completions = new AtomicInteger();
    private final AtomicInteger leasesLost = new AtomicInteger();
    private final AtomicInteger rescues = new AtomicInteger();

    private Work(Kind kind, TestRedis redis, String url) {
        holdfast = redis.connect(
                builder -> builder.url(url).timeout(Waits.DEADLINE).listener(this));
        if (kind == Kind.QUEUE) {
            JobQueue<String> queue = holdfast.queue("jobs", String.class);
            source = queue;
            adder = queue::enqueueAll;
        } else {
            Topic<String> topic = holdfast.topic("jobs", String.class);
            source = topic.group("workers");
            adder = topic::publishAll;
        }
    }

    static Work direct(Kind kind, TestRedis redis) {
        return new Work(kind, redis, redis.server().url());
    }

    static Work proxied(Kind kind, TestRedis redis) {
        return new Work(kind, redis, redis.proxy().url());
    }

    Source<String> source() {
        return source;
    }

    /** Adds a job, and returns its id. */
    String add(String payload) {
        return addAll(List.of(payload)).get(0).id();
    }

    List<Enqueued> addAll(List<String> payloads) {
        return adder.apply(payloads);
    }

    /** Returns a worker that retries at once, and does not keep a failed test waiting for its handlers. */
    Worker.Builder worker(Handler<String> handler) {
        return holdfast.worker()
                .retry(RetryPolicy.fixed(Duration.ofMillis(1)))
                .shutdownGrace(Duration.ZERO)
                .handle(source, job -> {
                    runs.add(new Run(job.payload(), job.attempt()));
                    handler.handle(job);
                });
    }

    Worker.Builder worker() {
        return worker(job -> {});
    }

    List<Run> runs() {
        return List.copyOf(runs);
    }

    List<String> payloadsRun() {
        return runs.stream().map(Run::payload).toList();
    }

    void awaitRuns(int count) {
        eventually().alias(count + " runs").until(() -> runs.size() >= count);
    }

    /** Waits until this client's workers have heard that so many jobs completed. */
    void awaitCompletions(int count) {
        eventually()
                .untilAsserted(() -> assertThat(completions).as("completions").hasValue(count));
    }

    int leasesLost() {
        return leasesLost.get();
    }

    int rescues() {
        return rescues.get();
    }

    /** Checks that Redis counts so many jobs as completed, and has no others to run. */
    void assertDrained(long completed) {
        if (source instanceof JobQueue<String> queue) {
            assertThat(queue.stats()).matches(QueueStats::isDrained).returns(completed, QueueStats::completed);
        } else {
            assertThat(((Group<String>) source).stats())
                    .matches(GroupStats::isDrained)
                    .returns(completed, GroupStats::acknowledged);
        }
    }

    void awaitDrained(long completed) {
        eventually().untilAsserted(() -> assertDrained(completed));
    }

    @Override
    public void completed(Job<?> job) {
        completions.incrementAndGet();
    }

    @Override
    public void leaseLost(Job<?> job) {
        leasesLost.incrementAndGet();
    }

    @Override
    public void rescued(SourceId name, int jobs) {
        rescues.addAndGet(jobs);
    }
}
