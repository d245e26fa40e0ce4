package dev.holdfast.internal.script;

import static java.util.Collections.nCopies;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.holdfast.JobOptions;
import dev.holdfast.JobQueue;
import dev.holdfast.QueueFullException;
import dev.holdfast.QueueOptions;
import dev.holdfast.admin.JobState;
import dev.holdfast.internal.consumer.Delivery;
import dev.holdfast.internal.consumer.Feed;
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
    void aLoneJobTakesAtMost41Commands() {
        Runnable loneJob = () -> {
            queue.enqueue("alone");
            List<Delivery> claimed = feed.claim(16).deliveries();
            feed.settle(claimed, Verdict.COMPLETE);
        };
        loneJob.run();

        Map<String, Integer> commands = commandsOf(loneJob);

        assertThat(commands.values().stream().mapToInt(Integer::intValue).sum())
                .as("%s", commands)
                .isLessThanOrEqualTo(41);
    }

    @Test
    void anEnqueueWithNoOptionsDeclaresSevenKeysUntilTheQueueGetsAMaxLength() {
        queue.enqueue("first");
        redis.connect(builder -> builder)
                .queue("jobs", String.class)
                .configure(QueueOptions.defaults().maxLength(1));

        assertThatThrownBy(() -> queue.enqueue("second")).isInstanceOf(QueueFullException.class);
        assertThat(Script.named("queue/append").keys(name -> name, List.of())).hasSize(7);
    }

    @Test
    void aClaimCanBeSettledWithGapsAndRefusesWhatItNoLongerHolds() {
        queue.enqueueAll(nCopies(70, "job"));
        List<Delivery> jobs = feed.claim(70).deliveries();
        feed.settle(List.of(jobs.get(47), jobs.get(1), jobs.get(4), jobs.get(3)), Verdict.COMPLETE);

        List<Feed.Settlement> most = jobs.subList(0, 69).stream()
                .map(job -> new Feed.Settlement(job, Verdict.COMPLETE))
                .toList();

        assertThat(feed.exchange(most, 0, false, Duration.ofHours(1)).refused())
                .containsExactlyInAnyOrder(jobs.get(1), jobs.get(3), jobs.get(4), jobs.get(47));
        assertThat(queue.stats().completed()).isEqualTo(69);
        assertThat(queue.find(jobs.get(69).id()).orElseThrow().state()).isEqualTo(JobState.ACTIVE);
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
