package dev.holdfast.guard;

import static dev.holdfast.support.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.Handler;
import dev.holdfast.Holdfast;
import dev.holdfast.Job;
import dev.holdfast.JobQueue;
import dev.holdfast.support.OnCluster;
import dev.holdfast.support.TestRedis;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** On a cluster, where records, their indexes and the plan are on different nodes. */
@OnCluster
class GuardSweepTest {
    @RegisterExtension
    final TestRedis redis = new TestRedis();

    private final AtomicInteger runs = new AtomicInteger();
    private final Handler<String> count = job -> runs.incrementAndGet();
    private JobQueue<String> queue;
    private Job<String> job;

    @BeforeEach
    void claimAJob() {
        queue = redis.holdfast().queue("mail", String.class);
        queue.enqueue("a");
        job = queue.claim(1, Duration.ofSeconds(30)).get(0).job();
    }

    @Test
    void lapsedRecordsAreClearedAwayWithNoFurtherUseAndOthersStay() throws Exception {
        Guard lasting = redis.holdfast().guard("lasting", Duration.ofHours(1));
        Guard brief = redis.holdfast().guard("brief", Duration.ofMillis(300));
        handle(lasting, "{one slot}");
        // More slots than one pass takes, and more records in one slot than one step does.
        for (int i = 0; i < 150; i++) {
            handle(brief, "key " + i);
            handle(brief, "{one slot}" + i);
        }

        eventually().until(() -> guardKeys().size() == 3);
        assertThat(guardKeys()).contains("holdfast:%guard:lasting:{one slot}", "holdfast:{%catalog}:guards");
        eventually().until(() -> redis.routedCommands().zcard("holdfast:{%catalog}:guards") == 1);
        handle(lasting, "{one slot}");
        assertThat(runs).hasValue(301);
    }

    @Test
    void anyWorkerClearsAwayTheRecordsOfAProcessThatHasGone() throws Exception {
        try (Holdfast gone = Holdfast.connect(redis.url())) {
            for (int i = 0; i < 20; i++) {
                handle(gone.guard("retired", Duration.ofSeconds(1)), "key " + i);
            }
        }
        assertThat(runs).hasValue(20);

        redis.holdfast().worker().handle(queue, count).start();

        eventually().until(() -> guardKeys().isEmpty());
    }

    private void handle(Guard guard, String key) throws Exception {
        guard.once(payload -> key, count).handle(job);
    }

    private List<String> guardKeys() {
        return redis.routedCommands().keys("holdfast:*guard*");
    }
}
