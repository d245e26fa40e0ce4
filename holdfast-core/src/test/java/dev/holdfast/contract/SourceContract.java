package dev.holdfast.contract;

import static dev.holdfast.support.Waits.eventually;
import static dev.holdfast.support.Waits.next;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparing;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.Group;
import dev.holdfast.Handler;
import dev.holdfast.HandlerOptions;
import dev.holdfast.Holdfast;
import dev.holdfast.Job;
import dev.holdfast.JobQueue;
import dev.holdfast.PermanentFailure;
import dev.holdfast.RetryAfter;
import dev.holdfast.RetryPolicy;
import dev.holdfast.Source;
import dev.holdfast.Worker;
import dev.holdfast.admin.DeadLetter;
import dev.holdfast.admin.DeadLetters;
import dev.holdfast.hook.Listener;
import dev.holdfast.support.Lifeline;
import dev.holdfast.support.TestRedis;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What a worker promises, whatever its source. Each kind of source extends this. */
abstract class SourceContract {
    private static final Duration SHORT_LEASE = Duration.ofMillis(600);
    private static final RetryPolicy AT_ONCE = RetryPolicy.fixed(Duration.ZERO);

    @RegisterExtension
    final TestRedis redis = new TestRedis();

    private final BlockingQueue<Job<String>> runs = new LinkedBlockingQueue<>();
    private Source<String> source;

    /** Returns a client's handle on the source. */
    abstract Source<String> open(Holdfast holdfast);

    /** Adds jobs, as that source's producers do. They are to run in this order. */
    abstract void add(List<String> payloads);

    /** Returns the part of the source within which a job keeps its place. Most sources have only one. */
    String orderedWithin(String id) {
        return "the whole source";
    }

    @BeforeEach
    void openSource() {
        source = open(redis.holdfast());
    }

    @Test
    void everyJobRunsExactlyOnce() {
        List<String> payloads = numbered(3_000);
        add(payloads);

        start(worker().concurrency(100), runs::add);
        start(worker().concurrency(7), runs::add);
        awaitDrained();

        assertThat(runs.stream().map(Job::payload).sorted()).containsExactlyElementsOf(payloads);
        assertThat(runs.stream().map(Job::idempotencyKey).distinct()).hasSize(3_000);
        assertThat(completed()).isEqualTo(3_000);
    }

    @Test
    void oneSlotRunsJobsInOrder() {
        add(numbered(200));

        start(worker().concurrency(1), runs::add);
        awaitDrained();

        assertThat(runs).extracting(Job::payload).containsExactlyInAnyOrderElementsOf(numbered(200));
        assertThat(runs.stream().collect(Collectors.groupingBy(job -> orderedWithin(job.id()))))
                .allSatisfy((part, jobs) -> assertThat(jobs).isSortedAccordingTo(comparing(Job::payload)));
    }

    @Test
    void jobsThatWereClaimedAheadAndFindNoSlotGoBackToTheirPlace() {
        add(numbered(1_200));
        Semaphore goOn = new Semaphore(0);

        start(worker().concurrency(1), job -> {
            runs.add(job);
            if (runs.size() % 400 == 300) {
                goOn.acquire();
            }
        });
        for (int stop = 0; stop < 3; stop++) {
            eventually().until(() -> goOn.getQueueLength() == 1 && goOn.availablePermits() == 0);
            eventually().until(() -> count("active") == 1 && completed() == runs.size() - 1);
            goOn.release();
        }
        awaitDrained();

        assertThat(runs).hasSize(1_200).extracting(Job::attempt).containsOnly(1);
        assertThat(runs.stream().collect(Collectors.groupingBy(job -> orderedWithin(job.id()))))
                .allSatisfy((part, jobs) -> assertThat(jobs).isSortedAccordingTo(comparing(Job::payload)));
    }

    @Test
    void aWorkerClaimsNoMoreThanItsFreeSlots() {
        add(numbered(20));
        CountDownLatch finish = new CountDownLatch(1);

        start(worker().concurrency(3), job -> {
            runs.add(job);
            finish.await();
        });
        eventually().during(Duration.ofMillis(300)).until(() -> runs.size() == 3 && count("active") == 3);

        finish.countDown();
        awaitDrained();
        assertThat(runs).hasSize(20);
    }

    @Test
    void anIdleWorkerPicksUpNewJobs() throws InterruptedException {
        start(worker(), runs::add);

        for (String payload : numbered(3)) {
            add(List.of(payload));
            assertThat(next(runs).payload()).isEqualTo(payload);
            awaitDrained();
        }
    }

    @Test
    void aFailedJobComesBackAfterItsBackoffAsTheSameJob() throws InterruptedException {
        add(List.of("flaky"));
        List<Instant> starts = new CopyOnWriteArrayList<>();

        start(worker().retry(RetryPolicy.fixed(Duration.ofMillis(300))), job -> {
            starts.add(Instant.now());
            failFirst(job);
        });
        Job<String> first = next(runs);
        Job<String> second = next(runs);
        awaitDrained();

        assertThat(List.of(first.attempt(), second.attempt())).containsExactly(1, 2);
        assertThat(second.id()).isEqualTo(first.id());
        assertThat(second.idempotencyKey()).isEqualTo(first.idempotencyKey());
        assertThat(second.source()).isEqualTo(first.source());
        assertThat(second.score()).isEqualTo(first.score());
        assertThat(second.fence()).isGreaterThan(first.fence());
        assertThat(starts.get(1)).isAfterOrEqualTo(starts.get(0).plusMillis(300));
        assertThat(second.scheduledFor()).isBetween(starts.get(0).plusMillis(300), starts.get(1));
        assertThat(count("retried")).isEqualTo(1);
    }

    @Test
    void aJobThatUsesUpItsAttemptsIsKeptWithItsHistory() {
        add(List.of("doomed"));

        start(worker().retry(RetryPolicy.fixed(Duration.ofMillis(20)).maxAttempts(3)), job -> {
            runs.add(job);
            throw new IOException("disk " + job.attempt(), new IllegalStateException("root"));
        });
        awaitDrained();

        assertThat(runs).hasSize(3);
        assertThat(source.deadLetters().list(10)).singleElement().satisfies(dead -> {
            assertThat(dead.id()).isEqualTo(runs.element().id());
            assertThat(dead.payload()).asString(UTF_8).isEqualTo("doomed");
            assertThat(dead.source()).isEqualTo(runs.element().source());
            assertThat(dead.score()).isEqualTo(runs.element().score());
            assertThat(dead.attempts()).isEqualTo(3);
            assertThat(dead.error())
                    .startsWith("java.io.IOException: disk 3\n\tat ")
                    .contains("Caused by: java.lang.IllegalStateException: root");
            assertThat(dead.lastFailedAt())
                    .isAfterOrEqualTo(dead.firstFailedAt().plusMillis(40));
        });
    }

    @Test
    void aPermanentFailureIsNeverRetried() {
        add(List.of("bad"));

        start(worker().retry(AT_ONCE), this::failForGood);
        awaitDrained();

        assertThat(runs).hasSize(1);
        assertThat(count("dead")).isEqualTo(1);
    }

    @Test
    void retryAfterSpendsNoAttempt() {
        add(List.of("early"));

        start(worker().retry(AT_ONCE.maxAttempts(1)), job -> {
            runs.add(job);
            if (runs.size() < 4) {
                throw new RetryAfter(Duration.ofMillis(10));
            }
        });
        awaitDrained();

        assertThat(runs).extracting(Job::attempt).containsExactly(1, 1, 1, 1);
        assertThat(completed()).isEqualTo(1);
    }

    @Test
    void jobsThatKeepBeingPutOffDoNotShutOutLaterOnes() {
        add(numbered(40));
        AtomicBoolean awaitedHasRun = new AtomicBoolean();
        start(worker().concurrency(1), job -> {
            runs.add(job);
            if (job.payload().equals("awaited")) {
                awaitedHasRun.set(true);
            } else if (!awaitedHasRun.get()) {
                throw new RetryAfter(Duration.ZERO);
            }
        });
        eventually().until(() -> runs.size() > 100);

        add(List.of("awaited"));

        awaitDrained();
        assertThat(completed()).isEqualTo(41);
    }

    @Test
    void aHandlerThatOverrunsItsTimeoutIsInterruptedAndFails() {
        add(List.of("slow"));
        HandlerOptions options =
                HandlerOptions.defaults().timeout(Duration.ofMillis(100)).retry(AT_ONCE.maxAttempts(2));

        redis.closeLater(
                worker().handle(source, options, this::runUntilInterrupted).start());
        awaitDrained();

        assertThat(runs).hasSize(2).allMatch(Job::isCancelled);
        assertThat(source.deadLetters().list(1).get(0).error()).contains("timed out after 100ms");
    }

    @Test
    void aJobThatOutlastsManyLeasesRunsOnce() throws InterruptedException {
        add(List.of("long"));
        CountDownLatch finish = new CountDownLatch(1);
        Handler<String> handler = job -> {
            runs.add(job);
            finish.await();
        };

        start(worker().lease(Duration.ofSeconds(1)), handler);
        start(worker().lease(Duration.ofSeconds(1)), handler);
        Job<String> job = next(runs);
        eventually().during(Duration.ofMillis(3_500)).until(() -> runs.isEmpty() && !job.isCancelled());

        finish.countDown();
        awaitDrained();
        assertThat(completed()).isEqualTo(1);
    }

    @Test
    void aWorkerThatIsCutOffLosesItsJobAndCannotSettleIt() throws InterruptedException {
        add(List.of("contested"));
        BlockingQueue<Job<?>> lost = new LinkedBlockingQueue<>();
        Lifeline lifeline = redis.lifeline();
        Holdfast cutOff = redis.connect(builder -> builder.url(lifeline.url()).listener(new Listener() {
            @Override
            public void leaseLost(Job<?> job) {
                lost.add(job);
            }
        }));
        CountDownLatch failNow = new CountDownLatch(1);
        cutOff.worker()
                .concurrency(1)
                .lease(SHORT_LEASE)
                .handle(open(cutOff), job -> {
                    runs.add(job);
                    failNow.await();
                    throw new PermanentFailure("from a former owner");
                })
                .start();
        Job<String> first = next(runs);

        lifeline.cut();
        failNow.countDown();
        CountDownLatch finish = new CountDownLatch(1);
        start(worker(), job -> {
            runs.add(job);
            finish.await();
        });
        Job<String> second = next(runs);
        lifeline.heal();

        assertThat(next(lost)).isSameAs(first);
        finish.countDown();
        awaitDrained();
        assertThat(second.attempt()).isEqualTo(1);
        assertThat(second.idempotencyKey()).isEqualTo(first.idempotencyKey());
        assertThat(second.fence()).isGreaterThan(first.fence());
        assertThat(count("dead")).isZero();
        assertThat(completed()).isEqualTo(1);
    }

    @Test
    void closingReleasesUnfinishedJobsWithNoAttemptSpent() throws InterruptedException {
        add(List.of("unfinished"));
        Worker closing = start(worker().shutdownGrace(Duration.ofMillis(50)), this::runUntilInterrupted);
        Job<String> first = next(runs);

        closing.close();

        assertThat(first.isCancelled()).isTrue();
        assertThat(count("active")).isZero();
        assertThat(count("ready")).isEqualTo(1);
        start(worker(), runs::add);
        assertThat(next(runs).attempt()).isEqualTo(1);
    }

    @Test
    void deadLettersCanBeRetriedAndPurged() throws InterruptedException {
        add(numbered(250));
        try (Worker failing = start(worker().concurrency(1), this::failForGood)) {
            awaitDrained();
        }
        List<Job<String>> failed = List.copyOf(runs);
        runs.clear();
        DeadLetters dead = source.deadLetters();
        assertThat(inParts(dead.stream().map(DeadLetter::id)))
                .isEqualTo(inParts(failed.stream().map(Job::id)));

        assertThat(dead.purge(List.of(failed.get(0).id(), failed.get(1).id(), "unknown")))
                .isEqualTo(2);
        assertThat(dead.find(failed.get(0).id())).isEmpty();
        assertThat(dead.find(failed.get(2).id())).isPresent();
        assertThat(dead.retry(failed.get(2).id())).isTrue();
        assertThat(dead.retry(failed.get(2).id())).isFalse();
        start(worker(), runs::add);
        Job<String> again = next(runs);

        assertThat(again.id()).isEqualTo(failed.get(2).id());
        assertThat(again.payload()).isEqualTo(failed.get(2).payload());
        assertThat(again.idempotencyKey()).isEqualTo(failed.get(2).idempotencyKey());
        assertThat(again.attempt()).isEqualTo(1);
        assertThat(dead.retryAll()).isEqualTo(247);
        awaitDrained();
        assertThat(completed()).isEqualTo(248);
        assertThat(dead.count()).isZero();
    }

    @Test
    void aRetriedDeadLetterCanFailAndDieAgain() {
        add(List.of("stubborn"));
        start(worker().retry(AT_ONCE.maxAttempts(2)), job -> {
            runs.add(job);
            throw new IOException("still broken");
        });
        awaitDrained();

        assertThat(source.deadLetters().retryAll()).isEqualTo(1);
        awaitDrained();

        assertThat(runs).extracting(Job::attempt).containsExactly(1, 2, 1, 2);
        assertThat(source.deadLetters().stream().map(DeadLetter::id))
                .containsExactly(runs.element().id());
        assertThat(source.deadLetters().purgeAll()).isEqualTo(1);
    }

    @Test
    void skippedDuplicatesAreCounted() {
        add(numbered(5));

        start(worker(), job -> {
            if (job.payload().endsWith("3")) {
                job.markDuplicate();
            }
        });
        awaitDrained();

        assertThat(count("duplicatesSkipped")).isEqualTo(1);
        assertThat(completed()).isEqualTo(5);
    }

    @Test
    void largePayloadsAreClaimedAFewMebibytesAtATime() {
        add(numbered(12).stream().map(prefix -> prefix + "x".repeat(1_000_000)).toList());

        start(worker().concurrency(32), runs::add);
        awaitDrained();

        assertThat(runs).hasSize(12).allMatch(job -> job.payload().length() == 1_000_005);
        assertThat(runs.stream()
                        .collect(Collectors.groupingBy(Job::fence, Collectors.counting()))
                        .values())
                .allMatch(jobsInClaim -> jobsInClaim <= 5);
    }

    private Map<String, List<String>> inParts(Stream<String> ids) {
        return ids.collect(Collectors.groupingBy(this::orderedWithin));
    }

    private void failFirst(Job<String> job) throws IOException {
        runs.add(job);
        if (job.attempt() == 1) {
            throw new IOException("first try");
        }
    }

    private void failForGood(Job<String> job) {
        runs.add(job);
        throw new PermanentFailure("never");
    }

    private void runUntilInterrupted(Job<String> job) throws InterruptedException {
        runs.add(job);
        new CountDownLatch(1).await();
    }

    private Worker.Builder worker() {
        return redis.holdfast().worker();
    }

    private Worker start(Worker.Builder builder, Handler<String> handler) {
        return builder.handle(source, handler).start();
    }

    private void awaitDrained() {
        eventually()
                .until(() -> source instanceof JobQueue<String> queue
                        ? queue.stats().isDrained()
                        : ((Group<String>) source).stats().isDrained());
    }

    private long completed() {
        return count(source instanceof JobQueue ? "completed" : "acknowledged");
    }

    private long count(String name) {
        return source instanceof JobQueue<String> queue
                ? queue.stats().counts().get(name)
                : ((Group<String>) source).stats().counts().get(name);
    }

    private static List<String> numbered(int count) {
        return IntStream.range(0, count).mapToObj("%05d"::formatted).toList();
    }
}
