package dev.holdfast.fault;

import static dev.holdfast.support.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.PermanentFailure;
import dev.holdfast.Worker;
import dev.holdfast.support.TestRedis;
import dev.holdfast.support.Waits;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class LeaseTest {
    private static final Duration LEASE = Duration.ofSeconds(3);

    @RegisterExtension
    final TestRedis redis = new TestRedis();

    private final CountDownLatch gate = new CountDownLatch(1);

    @ParameterizedTest
    @EnumSource
    void jobThatRunsManyTimesLongerThanItsLeaseRunsOnce(Work.Kind kind) {
        Work work = Work.direct(kind, redis);
        work.worker(job -> gate.await()).lease(LEASE).concurrency(1).start();
        work.worker(job -> gate.await()).lease(LEASE).concurrency(1).start();
        work.add("slow");
        work.awaitRuns(1);

        redis.awaitServerTime(LEASE.multipliedBy(4));
        gate.countDown();

        work.awaitCompletions(1);
        assertThat(work.runs()).hasSize(1);
        assertThat(work.rescues()).isZero();
    }

    @ParameterizedTest
    @EnumSource
    void formerOwnerCanNeitherCompleteNorFailNorRenew(Work.Kind kind) {
        Work former = Work.proxied(kind, redis);
        former.addAll(List.of("completes", "fails", "runs on"));
        CountDownLatch cutOff = new CountDownLatch(1);
        CompletableFuture<Boolean> cancelledAtInterrupt = new CompletableFuture<>();
        Worker formerWorker = former.worker(job -> {
                    cutOff.await();
                    if (job.payload().equals("fails")) {
                        throw new PermanentFailure("Too late.");
                    } else if (job.payload().equals("runs on")) {
                        try {
                            gate.await();
                        } catch (InterruptedException e) {
                            cancelledAtInterrupt.complete(job.isCancelled());
                        }
                    }
                })
                .lease(LEASE)
                .start();
        former.awaitRuns(3);
        Runnable end = Disruption.UNREACHABLE.begin(redis);
        cutOff.countDown();
        Work heir = Work.direct(kind, redis);
        heir.worker(job -> gate.await()).start();
        heir.awaitRuns(3);

        end.run();

        eventually().until(() -> former.leasesLost() == 3);
        assertThat(cancelledAtInterrupt).succeedsWithin(Waits.DEADLINE).isEqualTo(true);
        formerWorker.close();
        gate.countDown();
        heir.awaitCompletions(3);
        former.awaitCompletions(0);
        assertThat(heir.runs()).extracting(Work.Run::attempt).containsExactly(1, 1, 1);
        assertThat(heir.source().deadLetters().count()).isZero();
        heir.assertDrained(3);
    }
}
