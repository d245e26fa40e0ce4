package dev.holdfast.model;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.Enqueued;
import dev.holdfast.JobOptions;
import dev.holdfast.JobQueue;
import dev.holdfast.QueueOptions;
import dev.holdfast.admin.DeadLetter;
import dev.holdfast.internal.feed.Delivery;
import dev.holdfast.internal.feed.Feed;
import dev.holdfast.internal.feed.Verdict;
import dev.holdfast.support.DirectFeed;
import dev.holdfast.support.TestRedis;
import dev.holdfast.testsupport.Aftermath;
import dev.holdfast.testsupport.Request;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Takes random steps on a real queue and on {@link QueueModel}, and compares the two after each. Some replies are lost,
 * so that the client repeats its call, which the model knows nothing of.
 */
@Execution(ExecutionMode.CONCURRENT)
class QueueModelTest {
    private static final int STEPS = 1_000;
    private static final Duration FAR = Duration.ofDays(1);
    private static final Duration MOMENT = Duration.ofMillis(1);
    private static final List<Verdict> VERDICTS = List.of(
            Verdict.COMPLETE,
            Verdict.COMPLETE,
            Verdict.COMPLETE,
            Verdict.COMPLETE,
            Verdict.RELEASE,
            new Verdict(Verdict.Action.RETRY, Duration.ZERO, null, "at once"),
            new Verdict(Verdict.Action.POSTPONE, Duration.ZERO, null, null),
            new Verdict(Verdict.Action.DIE, Duration.ZERO, null, "for good"));
    private static final Verdict RETRY_LATER = new Verdict(Verdict.Action.RETRY, FAR, null, "later");

    /** A job in the test's hands. It may have been rescued or settled since. */
    private record Held(Delivery real, QueueModel.Lease modelled) {}

    @RegisterExtension
    final TestRedis redis = new TestRedis();

    private final List<Held> held = new ArrayList<>();
    private Random random;
    private QueueModel model;
    private JobQueue<String> queue;
    private DirectFeed feed;
    private int step;

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4})
    void scriptsAgreeWithTheModelAtEveryStep(long seed) {
        boolean highestFirst = seed % 2 == 0;
        random = new Random(seed);
        model = new QueueModel(highestFirst);
        queue = redis.connect(builder -> builder.url(redis.proxy().url()))
                .queue("jobs", String.class, QueueOptions.defaults().highestFirst(highestFirst));
        feed = new DirectFeed(queue);
        List<Runnable> actions = List.of(
                this::enqueue,
                this::enqueue,
                this::exchange,
                this::exchange,
                this::exchange,
                this::exchange,
                this::extend,
                this::rescue,
                this::changePriority,
                this::retryOrPurge);

        for (step = 0; step < STEPS; step++) {
            model.beginCall();
            if (random.nextInt(20) == 0) {
                redis.proxy().dropReply(Request::isScript, Aftermath.CUT);
            }
            pick(actions).run();
            assertThat(queue.stats().counts())
                    .as("the stats after step %d", step)
                    .containsAllEntriesOf(model.counts());
            if (step % 100 == 0) {
                assertThat(queue.audit().problems())
                        .as("the audit after step %d", step)
                        .isEmpty();
            }
        }
        assertThat(queue.deadLetters().stream().map(DeadLetter::id))
                .containsExactlyInAnyOrderElementsOf(model.ids(QueueModel.State.DEAD));
    }

    private void enqueue() {
        List<QueueModel.Wish> wishes =
                IntStream.range(0, random.nextInt(1, 5)).mapToObj(this::wish).toList();
        Map<String, JobOptions> options =
                wishes.stream().collect(Collectors.toMap(QueueModel.Wish::payload, QueueModelTest::options));

        List<Enqueued> results =
                queue.enqueueAll(wishes.stream().map(QueueModel.Wish::payload).toList(), options::get);

        for (int i = 0; i < wishes.size(); i++) {
            Enqueued result = results.get(i);
            assertThat(result)
                    .as("step %d: %s", step, wishes.get(i))
                    .isEqualTo(model.enqueue(wishes.get(i), result.id()));
        }
    }

    private QueueModel.Wish wish(int position) {
        String payload = step + "." + position;
        if (random.nextBoolean()) {
            return new QueueModel.Wish(payload, 0, false, null, false);
        }
        // Keys go out of use, since one whose job is delayed may never be free again.
        String key = random.nextInt(3) == 0 ? null : "key " + (step / 100 + random.nextInt(3));
        return new QueueModel.Wish(
                payload, priority(), random.nextInt(8) == 0, key, key != null && random.nextInt(3) > 0);
    }

    private static JobOptions options(QueueModel.Wish wish) {
        JobOptions options =
                JobOptions.defaults().priority(wish.priority()).delay(wish.delayed() ? FAR : Duration.ZERO);
        if (wish.key() == null) {
            return options;
        }
        return options.uniqueKey(wish.key())
                .onDuplicate(wish.replace() ? JobOptions.OnDuplicate.REPLACE : JobOptions.OnDuplicate.KEEP);
    }

    private void exchange() {
        List<Feed.Settlement> settlements = new ArrayList<>();
        Set<Delivery> refused = new HashSet<>();
        for (Held job : takeSomeHeld()) {
            Verdict verdict = random.nextInt(30) == 0 ? RETRY_LATER : pick(VERDICTS);
            settlements.add(new Feed.Settlement(job.real(), verdict));
            if (!model.settle(job.modelled(), verdict)) {
                refused.add(job.real());
            }
        }
        int want = random.nextInt(1, 6);
        boolean idle = random.nextInt(3) == 0;
        boolean expired = random.nextInt(idle ? 2 : 3) == 0;

        Feed.Batch batch = feed.exchange(settlements, want, idle, expired ? MOMENT : FAR);

        assertThat(batch.refused()).as("refused at step %d", step).isEqualTo(refused);
        assertThat(batch.alone())
                .as("alone at step %d", step)
                .isEqualTo(idle && !model.suspects().isEmpty());
        List<QueueModel.Lease> leases = batch.alone() ? claimSuspect(batch, expired) : model.claim(want, expired);
        assertThat(batch.deliveries().stream().map(QueueModelTest::seen))
                .as("claimed at step %d", step)
                .containsExactlyElementsOf(
                        leases.stream().map(QueueModel.Lease::seen).toList());
        assertThat(batch.suspectsWaiting()).isEqualTo(!model.suspects().isEmpty());
        IntStream.range(0, leases.size())
                .forEach(i -> held.add(new Held(batch.deliveries().get(i), leases.get(i))));
    }

    /** Some stay in hand, and are settled a second time later. */
    private List<Held> takeSomeHeld() {
        List<Held> some = held.stream().filter(job -> random.nextInt(4) == 0).toList();
        some.stream().filter(job -> random.nextInt(10) > 0).forEach(held::remove);
        return some;
    }

    private List<QueueModel.Lease> claimSuspect(Feed.Batch batch, boolean expired) {
        String id = batch.deliveries().get(0).id();
        assertThat(id).isIn(model.suspects());
        return List.of(model.claimSuspect(id, expired));
    }

    private static QueueModel.Seen seen(Delivery job) {
        return new QueueModel.Seen(
                job.id(),
                new String(job.payload(), UTF_8),
                job.note().priority(),
                job.note().attempts());
    }

    private void extend() {
        if (!held.isEmpty()) {
            Held job = pick(held);
            boolean expired = random.nextBoolean();
            assertThat(feed.extend(job.real(), expired ? MOMENT : FAR))
                    .as("extended at step %d", step)
                    .isEqualTo(model.extend(job.modelled(), expired));
        }
    }

    private void rescue() {
        redis.awaitServerTime(MOMENT);
        feed.rescue();
        model.rescue();
    }

    private void changePriority() {
        anyJob(QueueModel.State.READY).ifPresent(id -> {
            int priority = priority();
            assertThat(queue.changePriority(id, priority))
                    .as("changed at step %d", step)
                    .isEqualTo(model.changePriority(id, priority));
        });
    }

    private void retryOrPurge() {
        anyJob(QueueModel.State.DEAD).ifPresent(id -> {
            if (random.nextInt(3) > 0) {
                assertThat(queue.deadLetters().retry(id))
                        .as("retried at step %d", step)
                        .isEqualTo(model.retryDead(id));
            } else {
                assertThat(queue.deadLetters().purge(id))
                        .as("purged at step %d", step)
                        .isEqualTo(model.purgeDead(id));
            }
        });
    }

    /** Picks a job in the given state half of the time, and otherwise one in any state. */
    private Optional<String> anyJob(QueueModel.State likeliest) {
        List<String> ids = model.ids(random.nextBoolean() ? likeliest : pick(List.of(QueueModel.State.values())));
        return ids.isEmpty() ? Optional.empty() : Optional.of(pick(ids));
    }

    private int priority() {
        return random.nextInt(-2, 3);
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
