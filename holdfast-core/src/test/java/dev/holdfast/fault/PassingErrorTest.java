package dev.holdfast.fault;

import static dev.holdfast.support.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.Holdfast;
import dev.holdfast.Job;
import dev.holdfast.JobQueue;
import dev.holdfast.OutcomeUnknownException;
import dev.holdfast.RetryPolicy;
import dev.holdfast.Source;
import dev.holdfast.Worker;
import dev.holdfast.internal.consumer.Feed;
import dev.holdfast.internal.util.Errors;
import dev.holdfast.internal.worker.WorkerBuilder;
import dev.holdfast.internal.worker.WorkerSource;
import dev.holdfast.support.ChildJvm;
import dev.holdfast.support.TestRedis;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Errors in the worker's own code and in Lettuce's. Each concerns its whole JVM, so each scenario has its own. */
class PassingErrorTest {
    private static final int SLOTS = 16;

    @RegisterExtension
    final TestRedis redis = new TestRedis();

    @ParameterizedTest
    @ValueSource(classes = {FullHeap.class, FullHeapAtFirstJob.class})
    void workerAndProducersComeBackFromAHeapThatWasFullForASecond(Class<? extends FullHeap> scenario) throws Exception {
        ChildJvm.run(scenario, redis.url());
    }

    @Test
    void errorsAndLostCallsOnTheWorkersThreadsStrandNoJobAndSpareTheRunningOnes() throws Exception {
        ChildJvm.run(FailingFeed.class, redis.url());
    }

    @Test
    void oneSlotKeepsTheOrderOfTheJobsThatItHadClaimedAhead() throws Exception {
        ChildJvm.run(OneSlot.class, redis.url());
    }

    public record OneSlot(String url) implements Callable<Void> {
        @Override
        public Void call() {
            List<Integer> numbers = IntStream.range(0, 20_000).boxed().toList();
            Queue<Integer> runs = new ConcurrentLinkedQueue<>();
            try (Holdfast holdfast = Holdfast.connect(url)) {
                JobQueue<Integer> queue = holdfast.queue("jobs", Integer.class);
                queue.enqueueAll(numbers);
                holdfast.worker()
                        .concurrency(1)
                        .handle(queue, job -> {
                            runs.add(job.payload());
                            if (job.payload() % 1_000 == 0) {
                                Errors.note(null);
                            }
                        })
                        .start();
                eventually().until(() -> queue.stats().isDrained());
            }
            assertThat(List.copyOf(runs)).isEqualTo(numbers);
            return null;
        }
    }

    /** A worker that must end up with no job left, and with exactly its slots. */
    abstract static class Scenario implements Callable<Void> {
        final Holdfast holdfast;
        final JobQueue<String> queue;
        private final CountDownLatch probesMayEnd = new CountDownLatch(1);
        private final AtomicInteger probes = new AtomicInteger();

        Scenario(String url) {
            holdfast = Holdfast.connect(url);
            queue = holdfast.queue("jobs", String.class);
        }

        abstract void handle(Job<String> job) throws Exception;

        Worker start(Worker.Builder builder, Source<String> source) {
            return builder.concurrency(SLOTS)
                    .lease(Duration.ofSeconds(3))
                    .retry(RetryPolicy.fixed(Duration.ofMillis(10)).maxAttempts(1_000))
                    .handle(source, job -> {
                        if (job.payload().equals("probe")) {
                            probes.incrementAndGet();
                            probesMayEnd.await();
                        } else {
                            handle(job);
                        }
                    })
                    .start();
        }

        void assertRecovered(Worker worker) {
            awaitDrained();
            queue.enqueueAll(Collections.nCopies(2 * SLOTS, "probe"));
            eventually().until(() -> probes.get() == SLOTS && queue.stats().active() == SLOTS);
            probesMayEnd.countDown();
            awaitDrained();
            eventually().until(() -> worker.health().isUp());
            assertThat(queue.deadLetters().count()).isZero();
            holdfast.close();
        }

        private void awaitDrained() {
            eventually()
                    .ignoreException(OutcomeUnknownException.class)
                    .until(queue::stats, stats -> stats.completed() == stats.enqueued());
        }
    }

    public static final class FullHeapAtFirstJob extends FullHeap {
        public FullHeapAtFirstJob(String url) {
            super(url, 1);
        }
    }

    public static class FullHeap extends Scenario {
        private final AtomicInteger handled = new AtomicInteger();
        private final int fillAt;

        /** The main thread must not be the one that finds the heap full. */
        private final CountDownLatch mayFill = new CountDownLatch(1);

        private volatile boolean passed;
        private volatile Object[] ballast;

        public FullHeap(String url) {
            this(url, 500);
        }

        FullHeap(String url, int fillAt) {
            super(url);
            this.fillAt = fillAt;
        }

        @Override
        public Void call() throws InterruptedException {
            queue.enqueueAll(Collections.nCopies(2_000, "first"));
            Worker worker = start(holdfast.worker(), queue);
            Thread producer = new Thread(this::produce);
            producer.start();
            mayFill.countDown();
            producer.join();

            eventually().ignoreException(OutcomeUnknownException.class).until(() -> queue.enqueue("after") != null);
            assertThat(queue.enqueueAsync("after")).succeedsWithin(Duration.ofMinutes(1));
            assertRecovered(worker);
            return null;
        }

        @SuppressWarnings("FutureReturnValueIgnored") // It is there to keep the threads for callbacks busy.
        private void produce() {
            while (!passed) {
                try {
                    queue.enqueueAsync("meanwhile");
                    queue.enqueue("meanwhile");
                    LockSupport.parkNanos(1_000_000);
                } catch (RuntimeException | OutOfMemoryError expected) {
                    // What matters is that the call has ended.
                }
            }
        }

        @Override
        void handle(Job<String> job) throws InterruptedException {
            if (handled.incrementAndGet() == fillAt) {
                mayFill.await();
                try {
                    fillHeapForASecond();
                } finally {
                    ballast = null;
                    passed = true;
                }
            } else if (job.payload().equals("first")) {
                queue.enqueue("from a handler");
            }
        }

        private void fillHeapForASecond() {
            long fullAt = System.nanoTime();
            int size = 1 << 16;
            while (size > 1 || System.nanoTime() - fullAt < 1_000_000_000L) {
                try {
                    Object[] more = new Object[size];
                    more[0] = ballast;
                    ballast = more;
                } catch (OutOfMemoryError full) {
                    fullAt = size > 1 ? System.nanoTime() : fullAt;
                    size = Math.max(size / 16, 1);
                }
            }
        }
    }

    public static final class FailingFeed extends Scenario {
        private static final Set<String> LOOPS = Set.of("holdfast-fetcher", "holdfast-renewer", "holdfast-rescuer");

        private final Random random = new Random(1);
        private final AtomicInteger errorsLeft = new AtomicInteger();
        private final Set<String> callsToLose = ConcurrentHashMap.newKeySet();
        private final CountDownLatch longJobMayEnd = new CountDownLatch(1);
        private final AtomicInteger longJobRuns = new AtomicInteger();

        public FailingFeed(String url) {
            super(url);
        }

        @Override
        public Void call() {
            WorkerBuilder.Host host = (WorkerBuilder.Host) proxy(
                    (self, method, args) -> method.getName().equals("owns") ? true : method.invoke(holdfast, args),
                    WorkerBuilder.Host.class);
            Worker worker = start(new WorkerBuilder(host), failingSource());
            queue.enqueue("long");
            eventually().until(() -> longJobRuns.get() == 1);

            errorsLeft.set(20);
            eventually().until(() -> {
                queue.enqueueAll(Collections.nCopies(20, "short"));
                return errorsLeft.get() <= 0;
            });
            callsToLose.addAll(List.of("exchange", "renew", "rescue"));
            queue.enqueueAll(Collections.nCopies(20, "short"));
            eventually().until(callsToLose::isEmpty);

            // The claims that were lost are rescued, while the long job's lease is still renewed.
            eventually().until(queue::stats, stats -> stats.active() == 1 && stats.rescued() > 0);
            longJobMayEnd.countDown();
            assertRecovered(worker);
            assertThat(longJobRuns).hasValue(1);
            return null;
        }

        @Override
        void handle(Job<String> job) throws InterruptedException {
            if (job.payload().equals("long")) {
                longJobRuns.incrementAndGet();
                longJobMayEnd.await();
            }
        }

        @SuppressWarnings("unchecked") // It stands for the queue.
        private Source<String> failingSource() {
            Feed real = ((WorkerSource<?>) queue).feeds().get(0);
            List<Object> feeds = List.of(proxy(
                    (self, method, args) -> switch (method.getName()) {
                        case "equals" -> System.identityHashCode(self) == System.identityHashCode(args[0]);
                        case "ownerOf" -> failOrReturn(self);
                        default -> loseOrReturn(method, failOrReturn(method.invoke(real, args)));
                    },
                    Feed.class));
            return (Source<String>) proxy(
                    (self, method, args) ->
                            method.getName().equals("feeds") ? feeds : failOrReturn(method.invoke(queue, args)),
                    JobQueue.class,
                    WorkerSource.class);
        }

        private Object failOrReturn(Object result) {
            if (LOOPS.contains(Thread.currentThread().getName())
                    && random.nextInt(40) == 0
                    && errorsLeft.getAndDecrement() > 0) {
                throw List.of(new OutOfMemoryError(), new StackOverflowError(), new LinkageError())
                        .get(random.nextInt(3));
            }
            return result;
        }

        /** Redis runs the call, and an Error on the network thread keeps its future from ending. */
        @SuppressWarnings("FutureReturnValueIgnored") // The proxy's caller gets it.
        private Object loseOrReturn(Method method, Object result) {
            if (callsToLose.remove(method.getName())) {
                Errors.note(new OutOfMemoryError());
                return new CompletableFuture<>();
            }
            return result;
        }

        private static Object proxy(InvocationHandler handler, Class<?>... types) {
            return Proxy.newProxyInstance(PassingErrorTest.class.getClassLoader(), types, handler);
        }
    }
}
