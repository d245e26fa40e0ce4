package dev.holdfast.queue.schedule;

import static dev.holdfast.support.Waits.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.holdfast.Claim;
import dev.holdfast.HoldfastException;
import dev.holdfast.Job;
import dev.holdfast.JobOptions;
import dev.holdfast.JobQueue;
import dev.holdfast.PermanentFailure;
import dev.holdfast.QueueOptions;
import dev.holdfast.RetryAfter;
import dev.holdfast.Schedule;
import dev.holdfast.Schedules;
import dev.holdfast.admin.ScheduleInfo;
import dev.holdfast.support.Partitions;
import dev.holdfast.support.TestRedis;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What is stored of schedules, and what their ticks make. Time passes by moving a schedule's next tick back. */
class ScheduleTest {
    private static final Duration HOUR = Duration.ofHours(1);
    private static final Schedule HOURLY = Schedule.every(HOUR);

    @RegisterExtension
    final TestRedis redis = new TestRedis();

    private JobQueue<String> queue;
    private Schedules<String> schedules;

    @BeforeEach
    void open() {
        queue = redis.holdfast().queue("jobs", String.class);
        schedules = queue.schedules();
    }

    @Test
    void scheduleIsListedAsItWasPutUntilItIsRemoved() {
        Schedule weekly = Schedule.cron("0 9 * * MON")
                .zone(ZoneId.of("Europe/Berlin"))
                .missed(Schedule.Missed.SKIP)
                .overlap(Schedule.Overlap.SKIP);
        Instant before = redis.serverTime().truncatedTo(ChronoUnit.MILLIS);

        schedules.put(
                "wöchentlich {\"x\"}", weekly, "report", JobOptions.defaults().header("a", "b"));
        ScheduleInfo hourly = schedules.put("hourly", HOURLY, "");

        assertThat(hourly.nextRun())
                .isBetween(before.plus(HOUR), redis.serverTime().plus(HOUR));
        assertThat(hourly.nextRuns().limit(2))
                .containsExactly(hourly.nextRun(), hourly.nextRun().plus(HOUR));
        List<ScheduleInfo> listed = schedules.list();
        assertThat(listed).extracting(ScheduleInfo::name).containsExactly("hourly", "wöchentlich {\"x\"}");
        assertThat(listed).extracting(ScheduleInfo::schedule).containsExactly(HOURLY, weekly);
        assertThat(listed).extracting(info -> new String(info.payload(), UTF_8)).containsExactly("", "report");
        assertThat(listed.get(1).lastRun()).isEmpty();
        assertThat(schedules.remove("hourly")).isTrue();
        assertThat(schedules.remove("hourly")).isFalse();
        assertThat(schedules.list()).hasSize(1);

        queue.delete();
        assertThat(redis.commands().keys("holdfast:{jobs}:*")).isEmpty();
    }

    @Test
    void lookingCreatesNothingAndBadInputStoresNothing() {
        assertThat(schedules.list()).isEmpty();
        assertThat(schedules.remove("none")).isFalse();
        assertThat(schedules.fireDue()).isZero();
        assertThatIllegalArgumentException()
                .isThrownBy(() -> schedules.put("", HOURLY, "x"))
                .withMessageContaining("schedule name");
        assertThatIllegalArgumentException()
                .isThrownBy(() ->
                        schedules.put("a", HOURLY, "x", JobOptions.defaults().runAt(Instant.EPOCH)))
                .withMessageContaining("runAt");
        assertThatIllegalArgumentException().isThrownBy(() -> schedules.put("a", HOURLY, "x".repeat(2 << 20)));

        assertThat(redis.commands().dbsize()).isZero();
    }

    @Test
    void puttingAgainKeepsTheNextTickUnlessTheTimingChanges() {
        schedules.put("a", HOURLY, "old");
        Instant tick = rewind("a", Duration.ofMinutes(1));

        assertThat(schedules.put("a", HOURLY.missed(Schedule.Missed.ALL), "new").nextRun())
                .isEqualTo(tick);
        assertThat(schedules.fireDue()).isEqualTo(1);
        Job<String> job = claimAll().get(0).job();
        assertThat(job.payload()).isEqualTo("new");

        ScheduleInfo changed = schedules.put("a", Schedule.every(Duration.ofDays(1)), "new");
        assertThat(changed.nextRun()).isAfter(tick.plus(Duration.ofDays(1)));
        assertThat(changed.lastRun()).contains(tick);
        assertThat(changed.lastJobId()).contains(job.id());
    }

    @Test
    void missedTicksMakeOneJobForTheLatestByDefault() {
        schedules.put("a", HOURLY, "x");
        Instant first = rewind("a", Duration.ofMinutes(330));

        assertThat(schedules.fireDue()).isEqualTo(1);

        assertThat(ticksClaimed()).containsExactly(first.plus(Duration.ofHours(5)));
        assertThat(schedules.list().get(0).nextRun()).isEqualTo(first.plus(Duration.ofHours(6)));
    }

    @Test
    void yearsOfMissedSecondsAreSkippedInOneStep() {
        schedules.put("a", Schedule.cron("* * * * * *"), "x");
        rewind("a", Duration.ofDays(3_000));
        Instant before = redis.serverTime().minusSeconds(1);

        assertThat(schedules.fireDue()).isEqualTo(1);

        assertThat(schedules.list().get(0).lastRun().orElseThrow()).isBetween(before, redis.serverTime());
    }

    @Test
    void missedTicksCanEachMakeAJobInBoundedSteps() {
        schedules.put("a", HOURLY.missed(Schedule.Missed.ALL), "x".repeat(50_000));
        Instant first = rewind("a", Duration.ofHours(249).plusMinutes(30));

        assertThat(schedules.fireDue()).isEqualTo(250);

        List<Job<String>> jobs = claimAll().stream().map(Claim::job).toList();
        assertThat(jobs)
                .extracting(Job::scheduledFor)
                .isEqualTo(IntStream.range(0, 250)
                        .mapToObj(hours -> first.plus(Duration.ofHours(hours)))
                        .toList());
        assertThat(jobs).extracting(Job::idempotencyKey).doesNotHaveDuplicates();
    }

    @Test
    void missedTicksCanBeSkippedWhileOneThatIsOnTimeFires() {
        schedules.put("a", HOURLY.missed(Schedule.Missed.SKIP), "x");
        Instant missed = rewind("a", Duration.ofMinutes(1));
        assertThat(schedules.fireDue()).isZero();
        assertThat(schedules.list().get(0).nextRun()).isEqualTo(missed.plus(HOUR));

        rewind("a", Duration.ZERO);
        assertThat(schedules.fireDue()).isEqualTo(1);
    }

    @Test
    void tickCanBeSkippedUntilTheLastJobHasCompletedOrDied() {
        schedules.put("a", HOURLY.overlap(Schedule.Overlap.SKIP), "x");
        assertThat(tick("a")).isEqualTo(1);
        assertThat(tick("a")).as("while it waits").isZero();
        Claim<String> running = claimAll().get(0);
        assertThat(tick("a")).as("while it runs").isZero();
        running.complete();
        assertThat(tick("a")).isEqualTo(1);
        claimAll().get(0).fail(new PermanentFailure("no"));
        assertThat(tick("a")).isEqualTo(1);

        schedules.put("a", HOURLY, "x");
        assertThat(tick("a")).as("by default").isEqualTo(1);
    }

    @Test
    void jobHasTheScheduleOptionsAndKeepsItsTickThroughARetry() {
        JobOptions options =
                JobOptions.defaults().priority(-3).header("tenant", "acme").uniqueKey("report");
        queue.enqueue("plain");
        schedules.put("a", HOURLY, "x", options);
        Instant tick = rewind("a", Duration.ofMinutes(1));
        assertThat(schedules.fireDue()).isEqualTo(1);
        assertThat(tick("a")).as("while its unique key is taken").isZero();

        queue.claim(1, Duration.ZERO).get(0).fail(new RetryAfter(Duration.ZERO));
        redis.awaitServerTime(Duration.ofMillis(2)); // Even this retry waits for a millisecond.

        Job<String> job = queue.claim(1, Duration.ZERO).get(0).job();
        assertThat(job.priority()).isEqualTo(-3);
        assertThat(job.headers()).containsEntry("tenant", "acme");
        assertThat(job.scheduledFor()).isEqualTo(tick);
    }

    @Test
    void delayAndExpiryCountFromTheTick() {
        String id = fireLate("delayed", JobOptions.defaults().delay(HOUR));
        Instant tick = schedules.list().get(0).lastRun().orElseThrow();
        assertThat(queue.find(id).orElseThrow().dueAt()).isEqualTo(tick.plus(HOUR));

        fireLate("stale", JobOptions.defaults().expiresAfter(Duration.ofMinutes(5)));
        String fresh = fireLate("fresh", JobOptions.defaults().expiresAfter(HOUR));

        assertThat(claimAll()).extracting(claim -> claim.job().id()).containsExactly(fresh);
        eventually().until(() -> queue.stats().expired() == 1);
    }

    @Test
    void tickThatMeetsAFullQueueWaitsForRoom() {
        queue.configure(QueueOptions.defaults().maxLength(1));
        queue.enqueue("in the way");
        schedules.put("a", HOURLY, "x");
        Instant tick = rewind("a", Duration.ZERO);

        assertThat(schedules.fireDue()).isZero();
        assertThat(schedules.list().get(0).nextRun()).isEqualTo(tick);

        queue.claim(1, Duration.ZERO).get(0).complete();
        assertThat(queue.claim(1, Duration.ofMinutes(1)).get(0).job().scheduledFor())
                .isEqualTo(tick);
    }

    @Test
    void fullRedisKeepsTheTickDueAndStillDrains() {
        queue.enqueue("waiting");
        schedules.put("a", HOURLY, "x");
        Instant tick = rewind("a", Duration.ZERO);
        redis.commands().configSet("maxmemory", "1");

        assertThatThrownBy(schedules::fireDue).isInstanceOf(HoldfastException.class);
        schedules.put("a", HOURLY, "x");
        assertThat(claimAll()).extracting(claim -> claim.job().payload()).containsExactly("waiting");

        redis.commands().configSet("maxmemory", "0");
        assertThat(queue.claim(1, Duration.ofMinutes(1)).get(0).job().scheduledFor())
                .isEqualTo(tick);
    }

    @Test
    void manySchedulesAllFireThoughOneCannotBeRead() {
        schedules.put("foreign", Schedule.cron("@daily").zone(ZoneId.of("Europe/Berlin")), "x");
        rewind("foreign", HOUR);
        String key = "holdfast:{jobs}:schedules";
        redis.commands()
                .hset(key, "foreign", redis.commands().hget(key, "foreign").replace("Berlin", "Atlantis"));
        for (int i = 0; i < 150; i++) {
            schedules.put("s" + i, HOURLY, "x");
            rewind("s" + i, Duration.ZERO);
        }

        assertThat(schedules.fireDue()).isEqualTo(150);

        assertThatThrownBy(schedules::list).hasMessageContainingAll("'foreign'", "Atlantis");
        assertThat(schedules.remove("foreign")).isTrue();
        assertThat(schedules.list()).hasSize(150);
    }

    @Test
    void auditReportsAScheduleThatLostAKeyAndAPutMendsIt() {
        for (String key : List.of("schedules", "templates", "ticks")) {
            schedules.put("a", HOURLY, "x");
            rewind("a", Duration.ZERO);
            redis.commands().del("holdfast:{jobs}:" + key);

            assertThat(schedules.fireDue()).isZero();
            assertThat(queue.audit().problems()).singleElement().asString().contains("Put the schedules again");
        }
        schedules.put("a", HOURLY, "x");
        assertThat(schedules.fireDue()).isEqualTo(1);
    }

    @Test
    void scheduleFiresInItsKeysPartitionAndMovesThereWithItsNextTick() {
        queue.configure(QueueOptions.defaults().partitions(8));
        schedules.put("a", HOURLY, "x");

        for (int i = 0; i < 8; i++) {
            JobOptions keyed = JobOptions.defaults().orderKey("key" + i);
            String ahead = queue.enqueue("ahead", keyed).id();
            Instant tick = rewind("a", Duration.ZERO);

            assertThat(schedules.put("a", HOURLY, "x", keyed).nextRun()).isEqualTo(tick);
            assertThat(schedules.fireDue()).isEqualTo(1);

            assertThat(redis.commands().keys("*:schedules")).hasSize(1);
            assertThat(Partitions.of(schedules.list().get(0).lastJobId().orElseThrow()))
                    .isEqualTo(Partitions.of(ahead));
        }
        assertThat(queue.stats().blocked()).isEqualTo(8);
        assertThat(schedules.remove("a")).isTrue();
        assertThat(redis.commands().keys("*:schedules")).isEmpty();
    }

    @Test
    void putsThatRaceIntoDifferentPartitionsLeaveOneSchedule() {
        queue.configure(QueueOptions.defaults().partitions(8));
        for (int round = 0; round < 10; round++) {
            IntStream.range(0, 6)
                    .mapToObj(i -> CompletableFuture.runAsync(
                            () -> schedules.put(
                                    "a", HOURLY, "x", JobOptions.defaults().uniqueKey("key" + i)),
                            task -> new Thread(task).start()))
                    .toList()
                    .forEach(CompletableFuture::join);

            assertThat(redis.commands().keys("*:schedules")).hasSize(1);
        }
    }

    private String fireLate(String name, JobOptions options) {
        schedules.put(name, HOURLY, name, options);
        rewind(name, Duration.ofMinutes(10));
        assertThat(schedules.fireDue()).isEqualTo(1);
        return schedules.put(name, HOURLY, name, options).lastJobId().orElseThrow();
    }

    private int tick(String name) {
        rewind(name, Duration.ZERO);
        return schedules.fireDue();
    }

    /** Moves a schedule's next tick to a whole second that is at least this long ago, and returns it. */
    private Instant rewind(String name, Duration ago) {
        Instant tick = redis.serverTime().minus(ago).truncatedTo(ChronoUnit.SECONDS);
        String key = redis.commands().keys("*:schedules").get(0);
        String entry = redis.commands().hget(key, name);
        redis.commands().hset(key, name, entry.replaceFirst("\"next\":\\d+", "\"next\":" + tick.toEpochMilli()));
        redis.commands().zadd(key.replace(":schedules", ":ticks"), (double) tick.toEpochMilli(), name);
        return tick;
    }

    private List<Claim<String>> claimAll() {
        return queue.claim(1_000, Duration.ZERO);
    }

    private List<Instant> ticksClaimed() {
        return claimAll().stream().map(claim -> claim.job().scheduledFor()).toList();
    }
}
