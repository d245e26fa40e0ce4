package dev.holdfast.internal.script;

import static java.util.Collections.nCopies;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.JobOptions;
import dev.holdfast.JobQueue;
import dev.holdfast.internal.consumer.Delivery;
import dev.holdfast.internal.consumer.Verdict;
import dev.holdfast.support.DirectFeed;
import dev.holdfast.support.TestRedis;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Counts the commands that the busiest scripts run, and checks the shortcuts that keep them few. */
class ScriptCostTest {
    private static final Pattern CALLS = Pattern.compile("cmdstat_(\\w+):calls=([1-9]\\d*)");
    private static final JobOptions DELAYED = JobOptions.defaults().delay(Duration.ofHours(1));

    @RegisterExtension
    final TestRedis redis = new TestRedis();

    private JobQueue<String> queue;
    private DirectFeed feed;

    @BeforeEach
    void open() {
        queue = redis.holdfast().queue("jobs", String.class);
        feed = new DirectFeed(queue);
    }

    @Test
    void aDelayedAndACancelledJobAddNoLookUpForEachJobOfALargeClaim() {
        queue.enqueue("delayed", DELAYED);
        queue.enqueueAll(nCopies(101, "listed"));
        queue.cancel(queue.enqueue("cancelled").id());

        Map<String, Integer> commands =
                commandsOf(() -> feed.settle(feed.claim(100).deliveries(), Verdict.COMPLETE));

        assertThat(commands).doesNotContainKey("smismember").containsEntry("hdel", 2);
    }

    @Test
    void theOneNoteOfALargeClaimGoesWithItsJob() {
        queue.enqueueAll(nCopies(99, "listed"));
        queue.enqueue("noted", JobOptions.defaults().priority(1));
        List<Delivery> jobs = feed.claim(100).deliveries();

        feed.settle(jobs, Verdict.COMPLETE);

        assertThat(jobs).hasSize(100);
        assertThat(redis.commands().exists("holdfast:{jobs}:notes")).isZero();
    }

    private Map<String, Integer> commandsOf(Runnable action) {
        redis.commands().configResetstat();
        action.run();
        Map<String, Integer> commands = new TreeMap<>();
        CALLS.matcher(redis.commands().info("commandstats"))
                .results()
                .forEach(found -> commands.put(found.group(1), Integer.parseInt(found.group(2))));
        commands.keySet().removeAll(List.of("eval", "evalsha", "info", "ping"));
        return commands;
    }
}
