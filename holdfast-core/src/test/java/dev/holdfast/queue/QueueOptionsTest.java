package dev.holdfast.queue;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.holdfast.Claim;
import dev.holdfast.Enqueued;
import dev.holdfast.HoldfastException;
import dev.holdfast.Job;
import dev.holdfast.JobOptions;
import dev.holdfast.JobQueue;
import dev.holdfast.PlainKeys;
import dev.holdfast.QueueOptions;
import dev.holdfast.support.TestRedis;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class QueueOptionsTest {
    private static final QueueOptions NONE = QueueOptions.defaults();
    private static final Duration SECOND = Duration.ofSeconds(1);

    @RegisterExtension
    final TestRedis redis = new TestRedis();

    @Test
    void everyProcessFollowsTheStoredOptions() {
        JobQueue<String> early = redis.connect(builder -> builder).queue("jobs", String.class);
        early.claim(1, Duration.ZERO);
        open(NONE.highestFirst());

        early.enqueue("low", JobOptions.defaults().priority(1));
        early.enqueue("high", JobOptions.defaults().priority(2));

        assertThat(early.claim(1, Duration.ZERO).get(0).job().payload()).isEqualTo("high");
    }

    @Test
    void codeWritesOnlyTheOptionsThatItSets() {
        open(NONE.highestFirst());

        assertThat(open(NONE.aging(SECOND)).options())
                .isEqualTo(NONE.highestFirst().aging(SECOND));
        assertThat(open(NONE.without(QueueOptions.Name.AGING)).options()).isEqualTo(NONE.highestFirst());
    }

    @Test
    void anOverrideBeatsTheCodeUntilItIsUnset() {
        JobQueue<String> queue = open(NONE.aging(SECOND));
        queue.configure(NONE.aging(Duration.ofMinutes(1)));

        assertThat(open(NONE.aging(Duration.ofSeconds(2))).options().aging()).contains(Duration.ofMinutes(1));
        queue.unset(QueueOptions.Name.AGING);
        assertThat(queue.options().aging()).contains(Duration.ofSeconds(2));
    }

    @Test
    void plainKeysReadBackAsTheyWereSet() {
        List<PlainKeys> all = List.of(
                PlainKeys.list("a \"b\"\n{ü}")
                        .popFrom(PlainKeys.End.LEFT)
                        .processingList("p")
                        .adoptAfter(SECOND),
                PlainKeys.sortedSets("x", "y").highestFirst().pick(PlainKeys.Pick.ROTATE),
                PlainKeys.sortedSets("x").dueAt(TimeUnit.MILLISECONDS));

        assertThat(all)
                .allSatisfy(keys ->
                        assertThat(open(NONE.from(keys)).options().from()).contains(keys));
        assertThat(open(NONE.without(QueueOptions.Name.FROM)).options().from()).isEmpty();
    }

    @Test
    void aChangeOfOrderIsAppliedToTheJobsThatAreWaiting() {
        JobQueue<String> queue = open(NONE);
        List<String> ids = queue.enqueueAll(Collections.nCopies(1_200, "plain")).stream()
                .map(Enqueued::id)
                .toList();
        queue.changePriority(ids.get(700), 2);
        queue.enqueueAll(
                Collections.nCopies(1_200, "minus"), JobOptions.defaults().priority(-1));
        queue.enqueue("plus", JobOptions.defaults().priority(1));

        open(NONE.highestFirst().aging(Duration.ofHours(1)));
        assertThat(take(queue, 4)).extracting(Job::priority).containsExactly(2, 1, 0, 0);
        assertThat(queue.audit().problems()).isEmpty();

        open(NONE.highestFirst(false).without(QueueOptions.Name.AGING));
        queue.enqueue("newest");
        List<Job<String>> rest = take(queue, 3_000);
        assertThat(rest.subList(0, 1_200)).allMatch(job -> job.priority() == -1);
        assertThat(rest.subList(1_200, rest.size()))
                .extracting(Job::id)
                .hasSize(1_198)
                .isSorted();
    }

    @Test
    void plainKeysThatCannotBeUsedDoNotReplaceThoseThatCan() {
        redis.commands().set("typo", "text");
        JobQueue<String> queue = open(NONE.from(PlainKeys.list("tasks")));

        assertThatThrownBy(() -> open(NONE.from(PlainKeys.list("typo"))))
                .hasMessageContaining("'typo' has the wrong type");
        assertThat(queue.options().from()).contains(PlainKeys.list("tasks"));
    }

    @Test
    void agingCannotBeCombinedWithPlainKeys() {
        JobQueue<String> queue = open(NONE.from(PlainKeys.sortedSets("rank")));

        assertThatThrownBy(() -> queue.configure(NONE.aging(SECOND)))
                .isInstanceOf(HoldfastException.class)
                .hasMessageContaining("aging cannot be combined with plain keys");
    }

    @Test
    void theProcessingListCannotChangeUnderRunningJobs() {
        redis.commands().lpush("tasks", "a");
        PlainKeys.PlainList tasks = PlainKeys.list("tasks");
        Claim<String> running = open(NONE.from(tasks.processingList("p")))
                .claim(1, Duration.ZERO)
                .get(0);

        assertThatThrownBy(() -> open(NONE.from(tasks))).hasMessageContaining("1 active jobs");
        running.complete();
        assertThat(open(NONE.from(tasks)).options().from()).contains(tasks);
    }

    @Test
    void theCodesOptionsComeBackAfterAFlush() {
        JobQueue<String> consumer = open(NONE.from(PlainKeys.list("tasks")));
        redis.commands().flushall();
        redis.connect(builder -> builder).queue("jobs", String.class).enqueue("from a producer with no options");
        redis.commands().lpush("tasks", "pushed");

        assertThat(consumer.claim(5, Duration.ZERO)).hasSize(2);
    }

    private static List<Job<String>> take(JobQueue<String> queue, int count) {
        return queue.claim(count, Duration.ZERO).stream().map(Claim::job).toList();
    }

    private JobQueue<String> open(QueueOptions options) {
        return redis.holdfast().queue("jobs", String.class, options);
    }
}
