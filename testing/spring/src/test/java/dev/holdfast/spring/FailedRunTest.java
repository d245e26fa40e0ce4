package dev.holdfast.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.awaitility.Awaitility.await;

import dev.holdfast.Batch;
import dev.holdfast.Holdfast;
import dev.holdfast.Job;
import dev.holdfast.JobQueue;
import dev.holdfast.testkit.HoldfastKit;
import dev.holdfast.testkit.JobRun;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.annotation.Scope;
import org.springframework.context.annotation.ScopedProxyMode;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.transaction.annotation.Isolation;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** What a {@code @Transactional} handler leaves in the database when its run fails. */
class FailedRunTest {
    static class Writer {
        @Autowired
        JdbcClient jdbc;

        @Autowired
        @QueueName("next")
        JobQueue<String> next;

        void failFirst(Job<?> job) throws IOException {
            Database.note(jdbc, "attempt " + job.attempt());
            next.enqueue("attempt " + job.attempt());
            if (job.attempt() == 1) {
                throw new FileNotFoundException("Not yet.");
            }
        }
    }

    static class OnMethod extends Writer {
        @JobHandler(queue = "q")
        @Transactional
        void run(Job<String> job) throws IOException {
            failFirst(job);
        }
    }

    @Scope(value = "prototype", proxyMode = ScopedProxyMode.TARGET_CLASS)
    static class Scoped extends OnMethod {}

    @Transactional(propagation = Propagation.REQUIRES_NEW)
    static class OnClass extends Writer {
        @JobHandler(queue = "q")
        void run(Batch<String> batch) throws IOException {
            failFirst(batch.jobs().get(0));
        }
    }

    interface Handling {
        void run(Job<String> job) throws IOException;
    }

    static class BehindInterface extends Writer implements Handling {
        @Override
        @JobHandler(queue = "q")
        @jakarta.transaction.Transactional
        public void run(Job<String> job) throws IOException {
            failFirst(job);
        }
    }

    static class ExemptsAnother extends Writer {
        @JobHandler(queue = "q")
        @Transactional(noRollbackFor = InterruptedException.class)
        void run(Job<String> job) throws IOException {
            failFirst(job);
        }
    }

    static class Exempts extends Writer {
        @JobHandler(queue = "q")
        @Transactional(noRollbackFor = IOException.class)
        void run(Job<String> job) throws IOException {
            failFirst(job);
        }
    }

    @ParameterizedTest
    @ValueSource(classes = {OnMethod.class, Scoped.class, OnClass.class, BehindInterface.class, ExemptsAnother.class})
    void aCheckedExceptionCommitsNothing(Class<?> handler) {
        assertCommits(handler, List.of("attempt 2"));
    }

    @Test
    void noRollbackForKeepsTheChangesOfAFailedRun() {
        assertCommits(Exempts.class, List.of("attempt 1", "attempt 2"));
    }

    private static void assertCommits(Class<?> handler, List<String> expected) {
        Apps.underKit().withUserConfiguration(Database.class, handler).run(app -> {
            Apps.ready(app);
            HoldfastKit kit = app.getBean(HoldfastKit.class);
            kit.holdfast().queue("q", String.class).enqueue("job");

            List<JobRun> runs = kit.advance(Duration.ofMinutes(1));

            assertThat(runs).map(JobRun::outcome).containsExactly(JobRun.Outcome.RETRYING, JobRun.Outcome.COMPLETED);
            assertThat(runs.get(0).failure()).containsInstanceOf(FileNotFoundException.class);
            assertThat(Database.notes(app)).isEqualTo(expected);
            assertThat(kit.waiting(kit.holdfast().queue("next", String.class))).isEqualTo(expected);
        });
    }

    static class AlsoCalled extends Writer {
        @JobHandler(queue = "q")
        @Transactional
        void run(String text) throws IOException {
            Database.note(jdbc, text);
            throw new IOException("It commits, by Spring's rules.");
        }
    }

    @Test
    void aCallByTheApplicationItselfKeepsSpringsRules() {
        Apps.underKit().withUserConfiguration(Database.class, AlsoCalled.class).run(app -> {
            assertThatIOException()
                    .isThrownBy(() -> app.getBean(AlsoCalled.class).run("direct"));

            assertThat(Database.notes(app)).containsExactly("direct");
        });
    }

    static class ReturnsTooMuch extends Writer {
        @JobHandler(queue = "q")
        @Transactional
        String run() {
            Database.note(jdbc, "its job is dead");
            return "x".repeat(2 << 20);
        }
    }

    @Test
    void aResultThatCannotBeStoredCommitsNothing() {
        Apps.underKit()
                .withUserConfiguration(Database.class, ReturnsTooMuch.class)
                .run(app -> {
                    Apps.ready(app);
                    HoldfastKit kit = app.getBean(HoldfastKit.class);
                    JobQueue<String> queue = kit.holdfast().queue("q", String.class);
                    queue.enqueue("job");

                    kit.runReady();

                    assertThat(queue.stats().dead()).isOne();
                    assertThat(Database.notes(app)).isEmpty();
                });
    }

    static class IgnoresItsTimeout extends Writer {
        @Autowired
        CountDownLatch ended;

        @JobHandler(queue = "q", timeout = "100ms", maxAttempts = "1")
        @Transactional
        void run(Job<String> job) {
            while (!job.isCancelled() || !Thread.interrupted()) {
                LockSupport.park();
            }
            Database.note(jdbc, "too late");
            TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                @Override
                public void afterCompletion(int status) {
                    ended.countDown();
                }
            });
        }
    }

    @Test
    void aRunThatReturnsAfterItsTimeoutCommitsNothing() {
        CountDownLatch ended = new CountDownLatch(1);
        Apps.real()
                .withUserConfiguration(Database.class, IgnoresItsTimeout.class)
                .withBean(CountDownLatch.class, () -> ended)
                .run(app -> {
                    Apps.ready(app);
                    JobQueue<String> queue = app.getBean(Holdfast.class).queue("q", String.class);
                    // The timeout may come before the method is reached, and then the test needs another job.
                    await().until(() -> {
                        queue.enqueue("job");
                        return ended.await(1, TimeUnit.SECONDS);
                    });

                    assertThat(Database.notes(app)).isEmpty();
                });
    }

    static class Isolated extends Writer {
        @JobHandler(queue = "q", once = true)
        @Transactional(isolation = Isolation.SERIALIZABLE)
        void run() {
            jdbc.sql("INSERT INTO notes SELECT isolation_level FROM information_schema.sessions"
                            + " WHERE session_id = SESSION_ID()")
                    .update();
        }
    }

    @Test
    void onceRunsAtTheIsolationThatItsMethodNames() {
        Apps.underKit().withUserConfiguration(Database.class, Isolated.class).run(app -> {
            Apps.ready(app);
            HoldfastKit kit = app.getBean(HoldfastKit.class);
            kit.holdfast().queue("q", String.class).enqueue("job");

            kit.runReady();

            assertThat(Database.notes(app)).containsExactly("SERIALIZABLE");
        });
    }

    static class Apart {
        @JobHandler(queue = "q", once = true)
        @Transactional(propagation = Propagation.REQUIRES_NEW)
        void run() {}
    }

    @Test
    void onceRefusesAMethodThatWouldCommitApartFromItsRecord() {
        Apps.real()
                .withUserConfiguration(Database.class, Apart.class)
                .run(app -> assertThat(app).getFailure().hasMessageContainingAll("Apart.run", "does not join"));
    }
}
