package dev.holdfast.fault;

import static dev.holdfast.support.Waits.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.Codec;
import dev.holdfast.Holdfast;
import dev.holdfast.Job;
import dev.holdfast.JobQueue;
import dev.holdfast.RetryPolicy;
import dev.holdfast.Source;
import dev.holdfast.SourceId;
import dev.holdfast.admin.DeadLetter;
import dev.holdfast.hook.Listener;
import dev.holdfast.support.DirectFeed;
import dev.holdfast.support.Logs;
import dev.holdfast.support.TestRedis;
import dev.holdfast.support.Waits;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Handlers, codecs and listeners that misbehave. Each worker has one slot, so a slot that leaked would stop it. */
class HostileCodeTest {
    private static final RetryPolicy TWICE =
            RetryPolicy.fixed(Duration.ofMillis(1)).maxAttempts(2);

    @RegisterExtension
    final TestRedis redis = new TestRedis();

    @RegisterExtension
    final Logs logs = new Logs();

    static Stream<Arguments> failures() {
        Exception first = new Exception("first");
        first.initCause(new Exception("second", first));
        Exception noFrames = new Exception("no frames");
        noFrames.setStackTrace(new StackTraceElement[0]);
        return Stream.of(
                failure("an Error", new AssertionError("broken"), "java.lang.AssertionError: broken"),
                failure("no memory", new OutOfMemoryError("heap"), "java.lang.OutOfMemoryError: heap"),
                failure("no stack", new StackOverflowError(), "java.lang.StackOverflowError"),
                failure("an interrupt", new InterruptedException(), "java.lang.InterruptedException"),
                failure("no message", new IllegalStateException(), "java.lang.IllegalStateException"),
                failure("a huge message", new Exception("é".repeat(5_000_000)), "java.lang.Exception: ééé"),
                failure("control characters", new Exception("a\0\"\\\u001b😀"), "a\0\"\\\u001b😀"),
                failure("half a surrogate pair", new Exception("a" + (char) 0xD800 + "b"), "a?b"),
                failure("causes in a circle", first, "Caused by: java.lang.Exception: second"),
                failure("no frames", noFrames, "no frames"),
                failure("accessors that throw", new Unreadable(), "Unreadable (its getMessage threw"));
    }

    private static Arguments failure(String name, Throwable failure, String expected) {
        Supplier<Throwable> hidden = () -> failure;
        return Arguments.argumentSet(name, hidden, expected);
    }

    @ParameterizedTest(name = "{argumentSetName}")
    @MethodSource("failures")
    void whateverAHandlerThrowsFailsOnlyItsJobAndLeavesAUsableCause(Supplier<Throwable> failure, String expected) {
        Work work = Work.direct(Work.Kind.QUEUE, redis);
        work.addAll(List.of("bad", "good"));

        work.worker(job -> {
                    if (job.payload().equals("bad")) {
                        raise(failure.get());
                    }
                })
                .concurrency(1)
                .retry(TWICE)
                .start();

        DeadLetter letter = awaitDeadLetter(work.source());
        assertThat(letter.error()).contains(expected);
        assertThat(letter.error().getBytes(UTF_8)).hasSizeLessThanOrEqualTo(8 * 1024);
        assertThat(letter.attempts()).isEqualTo(2);
        work.awaitCompletions(1);
    }

    @Test
    void handlerThatLeavesItsThreadInterruptedDoesNotDisturbTheNextJob() {
        Work work = Work.direct(Work.Kind.QUEUE, redis);
        work.addAll(Collections.nCopies(20, "job"));

        work.worker(job -> {
                    Thread.sleep(1);
                    Thread.currentThread().interrupt();
                })
                .concurrency(1)
                .start();

        work.awaitCompletions(20);
        assertThat(work.runs()).extracting(Work.Run::attempt).containsOnly(1);
    }

    @ParameterizedTest
    @CsvSource({"exception, 1, cannot be decoded", "null, 1, decodes to null", "error, 2, NoClassDefFoundError"})
    void codecThatFailsSendsTheRawBytesToTheDeadLetters(String payload, int attempts, String cause) {
        JobQueue<String> queue = redis.holdfast().queue("jobs", new BrokenCodec());
        queue.enqueueAll(List.of(payload, "good"));

        redis.holdfast()
                .worker()
                .concurrency(1)
                .retry(TWICE)
                .handle(queue, job -> {})
                .start();

        DeadLetter letter = awaitDeadLetter(queue);
        assertThat(letter.payload()).isEqualTo(payload.getBytes(UTF_8));
        assertThat(letter.attempts()).isEqualTo(attempts);
        assertThat(letter.error()).contains(cause);
        eventually().until(() -> queue.stats().completed() == 1);
    }

    @Test
    void recordThatWasOverwrittenGoesToTheDeadLettersAsItIs() {
        Work work = Work.direct(Work.Kind.QUEUE, redis);
        redis.commands().hset("holdfast:{jobs}:jobs", work.add("bad"), "not a record");
        work.add("good");

        work.worker().concurrency(1).start();

        DeadLetter letter = awaitDeadLetter(work.source());
        assertThat(letter.payload()).asString(UTF_8).isEqualTo("not a record");
        assertThat(letter.error()).contains("malformed");
        work.awaitCompletions(1);
    }

    @Test
    void listenerThatThrowsFailsOnlyTheJobThatItKeptFromStarting() {
        Holdfast holdfast = redis.connect(builder -> builder.listener(new BrokenListener()));
        JobQueue<String> queue = holdfast.queue("jobs", String.class);
        queue.enqueueAll(List.of("abandoned", "bad", "good", "good"));
        new DirectFeed(queue).exchange(List.of(), 1, false, Duration.ofMillis(1));

        holdfast.worker().concurrency(1).retry(TWICE).handle(queue, job -> {}).start();

        assertThat(awaitDeadLetter(queue).error()).contains("LinkageError: started");
        eventually().until(() -> queue.stats().completed() == 3);
        assertThat(queue.stats().rescued()).isEqualTo(1);
    }

    @ParameterizedTest
    @EnumSource
    void handlerThatIgnoresInterruptionFailsAtItsTimeoutIsReportedAndItsLateResultIsRefused(Work.Kind kind) {
        Work work = Work.direct(kind, redis);
        String id = work.add("stuck");
        Semaphore unstick = new Semaphore(0);
        CompletableFuture<Boolean> cancelledAtReturn = new CompletableFuture<>();
        work.worker(job -> {
                    if (job.payload().equals("stuck")) {
                        unstick.acquireUninterruptibly();
                        cancelledAtReturn.complete(job.isCancelled());
                    }
                })
                .concurrency(1)
                .timeout(Duration.ofSeconds(3))
                .retry(TWICE.maxAttempts(1))
                .start();

        assertThat(awaitDeadLetter(work.source()).error()).contains("timed out after 3s", "acquireUninterruptibly");
        logs.await(id, "is stuck");
        work.add("while it is stuck");
        work.awaitCompletions(1);

        unstick.release();
        assertThat(cancelledAtReturn).succeedsWithin(Waits.DEADLINE).isEqualTo(true);
        work.add("after it has returned");
        work.awaitCompletions(2);
        work.assertDrained(2);
        assertThat(work.source().deadLetters().count()).isEqualTo(1);
    }

    private static DeadLetter awaitDeadLetter(Source<?> source) {
        return eventually()
                .until(() -> source.deadLetters().list(2), letters -> letters.size() == 1)
                .get(0);
    }

    private static void raise(Throwable failure) throws Exception {
        if (failure instanceof Error error) {
            throw error;
        }
        throw (Exception) failure;
    }

    private static final class Unreadable extends RuntimeException {
        private static final long serialVersionUID = 1L;

        @Override
        public String getMessage() {
            throw new Unreadable();
        }

        @Override
        public StackTraceElement[] getStackTrace() {
            throw new Unreadable();
        }

        @Override
        public synchronized Throwable getCause() {
            throw new Unreadable();
        }
    }

    private static final class BrokenCodec implements Codec<String> {
        @Override
        public byte[] encode(String payload) {
            return payload.getBytes(UTF_8);
        }

        @Override
        public String decode(byte[] bytes) {
            String payload = new String(bytes, UTF_8);
            return switch (payload) {
                case "exception" -> throw new Unreadable();
                case "error" -> throw new NoClassDefFoundError("Missing");
                case "null" -> null;
                default -> payload;
            };
        }
    }

    private static final class BrokenListener implements Listener {
        @Override
        public void started(Job<?> job) {
            if (job.payload().equals("bad")) {
                throw new LinkageError("started");
            }
        }

        @Override
        public void completed(Job<?> job) {
            Thread.currentThread().interrupt();
            throw new Unreadable();
        }

        @Override
        public void retrying(Job<?> job, Throwable cause, Duration delay) {
            throw new OutOfMemoryError("retrying");
        }

        @Override
        public void died(Job<?> job, Throwable cause) {
            throw new AssertionError("died");
        }

        @Override
        public void rescued(SourceId source, int jobs) {
            throw new StackOverflowError("rescued");
        }
    }
}
