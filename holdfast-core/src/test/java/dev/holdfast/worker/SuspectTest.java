package dev.holdfast.worker;

import static dev.holdfast.support.Waits.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.Group;
import dev.holdfast.GroupOptions;
import dev.holdfast.Handler;
import dev.holdfast.JobOptions;
import dev.holdfast.JobQueue;
import dev.holdfast.PlainKeys;
import dev.holdfast.QueueOptions;
import dev.holdfast.Source;
import dev.holdfast.Topic;
import dev.holdfast.admin.DeadLetter;
import dev.holdfast.internal.consumer.Delivery;
import dev.holdfast.internal.consumer.Feed;
import dev.holdfast.internal.consumer.SuspectGroup;
import dev.holdfast.internal.consumer.Verdict;
import dev.holdfast.internal.worker.WorkerSource;
import dev.holdfast.support.DirectFeed;
import dev.holdfast.support.Partitions;
import dev.holdfast.support.TestRedis;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Jobs that have been in two crashes. Here a crash is a lease that runs out. */
class SuspectTest {
    private static final Duration MOMENT = Duration.ofMillis(1);

    enum Kind {
        QUEUE,
        PLAIN_LIST,
        SORTED_SET,
        GROUP
    }

    @RegisterExtension
    final TestRedis redis = new TestRedis();

    @ParameterizedTest
    @EnumSource
    void aGroupThatCrashesIsHalvedAndOnlyTheJobThatCrashesAloneDies(Kind kind) {
        Source<String> source = withSuspects(kind, "jobs", 16);

        assertThat(sizesOfCrashes(source, "11")).containsExactly(16, 8, 4, 2, 1, 1);

        assertThat(source.deadLetters().list(16)).singleElement().satisfies(letter -> {
            assertThat(letter.payload()).asString(UTF_8).isEqualTo("11");
            assertThat(letter).returns(8, DeadLetter::crashes).returns(0, DeadLetter::attempts);
        });
        assertThat(counts(source)).containsEntry("ready", 0L).containsEntry("retried", 0L);
    }

    @Test
    void aSuspectThatALimitLeavesAloneIsBlamedAtOnce() {
        JobQueue<String> queue = (JobQueue<String>) withSuspects(Kind.QUEUE, "jobs", 16);
        queue.configure(QueueOptions.defaults().maxActive(1));

        assertThat(sizesOfCrashes(queue, "11")).containsExactly(1, 1);
    }

    @ParameterizedTest
    @EnumSource(names = {"QUEUE", "GROUP"})
    void aGroupThatIsGivenBackIsNotHalved(Kind kind) {
        DirectFeed feed = new DirectFeed(withSuspects(kind, "jobs", 8));

        settle(feed, feed.exchange(List.of(), 8, true, MOMENT), Verdict.RELEASE);

        assertThat(feed.exchange(List.of(), 8, true, MOMENT).deliveries()).hasSize(8);
    }

    @ParameterizedTest
    @EnumSource(names = {"QUEUE", "GROUP"})
    void aSuspectJoinsNoGroupThatIsTooLargeForItAlready(Kind kind) {
        DirectFeed feed = new DirectFeed(withSuspects(kind, "jobs", 8));
        feed.exchange(List.of(), 8, true, MOMENT);
        feed.awaitRescue(8);

        Feed.Batch late = feed.exchange(List.of(), new Feed.Demand(8, 8, new SuspectGroup(100, 4)), MOMENT);
        Feed.Batch last = feed.exchange(List.of(), new Feed.Demand(8, 8, new SuspectGroup(100, 3)), MOMENT);

        assertThat(late.deliveries()).isEmpty();
        assertThat(last.deliveries()).hasSize(1);
        assertThat(last.groupSize()).isEqualTo(4);
    }

    @Test
    void aSuspectThatCrashedAloneUnderTheLastReleaseStaysAlone() {
        Source<String> queue = withSuspects(Kind.QUEUE, "jobs", 4);
        String first = redis.commands().zrange("holdfast:{jobs}:suspects", 0, 0).get(0);
        redis.commands().hset("holdfast:{jobs}:notes", first, "{\"crashes\":3,\"suspect\":true,\"crashesAlone\":1}");

        assertThat(sizesOfCrashes(queue, "0")).containsExactly(1);
        assertThat(queue.deadLetters().list(4)).extracting(DeadLetter::crashes).containsExactly(4);
    }

    @ParameterizedTest
    @EnumSource(names = {"QUEUE", "GROUP"})
    void oneGroupFillsMoreSlotsThanACallHasJobs(Kind kind) {
        int jobs = 1_100;
        Source<String> source = withSuspects(kind, "jobs", jobs);
        assertThat(counts(source)).containsEntry("suspects", (long) jobs).containsEntry("ready", (long) jobs);
        CountDownLatch running = new CountDownLatch(jobs);
        AtomicInteger runs = new AtomicInteger();

        redis.holdfast()
                .worker()
                .concurrency(jobs)
                .shutdownGrace(Duration.ZERO)
                .handle(source, job -> {
                    runs.incrementAndGet();
                    running.countDown();
                    running.await();
                })
                .start();

        eventually().until(() -> running.getCount() == 0 && counts(source).get("active") == 0);
        assertThat(runs).hasValue(jobs);
        assertThat(counts(source)).containsEntry("suspects", 0L).containsEntry("retried", 0L);
    }

    @Test
    void oneGroupHasTheSuspectsOfSeveralPartitions() {
        JobQueue<String> queue = queue("jobs", QueueOptions.defaults().partitions(8));
        for (int i = 0; i < 64; i++) {
            queue.enqueue("suspect", JobOptions.defaults().orderKey("key " + i));
        }
        ((WorkerSource<?>) queue).feeds().forEach(feed -> new DirectFeed(feed).crashTwice());
        Set<String> running = ConcurrentHashMap.newKeySet();
        AtomicLong mostPartitions = new AtomicLong();

        redis.holdfast()
                .worker()
                .concurrency(64)
                .handle(queue, job -> {
                    running.add(job.id());
                    Thread.sleep(200); // The job's work.
                    long partitions =
                            running.stream().map(Partitions::of).distinct().count();
                    mostPartitions.accumulateAndGet(partitions, Math::max);
                    running.remove(job.id());
                })
                .start();

        eventually().until(() -> queue.stats().completed() == 64);
        assertThat(mostPartitions).hasValueGreaterThan(1);
    }

    @Test
    void aBatchHandlerGetsSuspectsInBatches() {
        Source<String> source = withSuspects(Kind.QUEUE, "jobs", 25);
        Queue<Integer> sizes = new ConcurrentLinkedQueue<>();

        redis.holdfast()
                .worker()
                .handleBatches(source, 10, batch -> sizes.add(batch.jobs().size()))
                .start();

        eventually().untilAsserted(() -> assertThat(sizes).containsExactlyInAnyOrder(10, 10, 5));
    }

    @Test
    void aProcessRunsOneGroupAtATimeWithNothingElseInItsWorkerAndOtherWorkInBetween() {
        JobQueue<String> other = redis.holdfast().queue("other", String.class);
        AtomicInteger suspectsRunning = new AtomicInteger();
        AtomicInteger mostAtOnce = new AtomicInteger();
        Queue<String> events = new ConcurrentLinkedQueue<>();
        Handler<String> suspect = job -> {
            mostAtOnce.accumulateAndGet(suspectsRunning.incrementAndGet(), Math::max);
            events.add(job.source().equals("a") ? "(" : "");
            other.enqueue("ordinary");
            Thread.sleep(200); // The job's work, during which other jobs would start if they could.
            events.add(job.source().equals("a") ? ")" : "");
            suspectsRunning.decrementAndGet();
        };
        Source<String> a = withSuspects(Kind.QUEUE, "a", 8);
        Source<String> b = withSuspects(Kind.QUEUE, "b", 4);

        redis.holdfast()
                .worker()
                .concurrency(2)
                .handle(a, suspect)
                .handle(other, job -> events.add("o"))
                .start();
        redis.holdfast().worker().concurrency(2).handle(b, suspect).start();
        eventually().until(() -> events.size() == 36);

        assertThat(mostAtOnce).hasValue(2);
        assertThat(String.join("", events))
                .matches("(o*(\\(\\(\\)\\)|\\(\\)\\(\\)))+o*")
                .containsPattern("\\)o+\\(");
    }

    /** Runs the suspects as a worker of 16 slots would, and returns the size of each group that has the poison. */
    private static List<Integer> sizesOfCrashes(Source<String> source, String poison) {
        DirectFeed feed = new DirectFeed(source);
        List<Integer> sizes = new ArrayList<>();
        for (int waiting = feed.claim(0).suspectsWaiting();
                waiting > 0;
                waiting = feed.claim(0).suspectsWaiting()) {
            Feed.Batch group = feed.exchange(List.of(), Math.min(waiting, 16), true, MOMENT);
            if (group.deliveries().stream().map(SuspectTest::payload).anyMatch(poison::equals)) {
                sizes.add(group.deliveries().size());
                feed.awaitRescue(group.deliveries().size());
            } else {
                settle(feed, group, Verdict.COMPLETE);
            }
        }
        return sizes;
    }

    private static void settle(DirectFeed feed, Feed.Batch batch, Verdict verdict) {
        List<Feed.Settlement> settlements = batch.deliveries().stream()
                .map(job -> new Feed.Settlement(job, verdict))
                .toList();
        assertThat(feed.exchange(settlements, 0, false, MOMENT).refused()).isEmpty();
    }

    /** Returns a source whose jobs, numbered from zero, are all suspects. */
    private Source<String> withSuspects(Kind kind, String name, int count) {
        List<String> payloads =
                IntStream.range(0, count).mapToObj(String::valueOf).toList();
        Source<String> source = fill(kind, name, payloads);
        new DirectFeed(source).crashTwice();
        return source;
    }

    private Source<String> fill(Kind kind, String name, List<String> payloads) {
        QueueOptions options = QueueOptions.defaults();
        return switch (kind) {
            case QUEUE -> {
                JobQueue<String> queue = queue(name, options);
                queue.enqueueAll(payloads);
                yield queue;
            }
            case PLAIN_LIST -> {
                redis.commands().lpush("inbox", payloads.toArray(String[]::new));
                yield queue(name, options.from(PlainKeys.list("inbox").processingList("{inbox}:processing")));
            }
            case SORTED_SET -> {
                payloads.forEach(payload -> redis.commands().zadd("ranking", Integer.parseInt(payload), payload));
                yield queue(name, options.from(PlainKeys.sortedSets("ranking")));
            }
            case GROUP -> {
                Topic<String> topic = redis.holdfast().topic(name, String.class);
                Group<String> group =
                        topic.group("workers", GroupOptions.defaults().recoveryRate(100_000));
                topic.publishAll(payloads);
                yield group;
            }
        };
    }

    private JobQueue<String> queue(String name, QueueOptions options) {
        return redis.holdfast().queue(name, String.class, options);
    }

    private static Map<String, Long> counts(Source<String> source) {
        return source instanceof JobQueue<String> queue
                ? queue.stats().counts()
                : ((Group<String>) source).stats().counts();
    }

    private static String payload(Delivery delivery) {
        return new String(delivery.payload(), UTF_8);
    }
}
