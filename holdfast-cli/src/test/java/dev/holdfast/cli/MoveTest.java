package dev.holdfast.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.holdfast.Claim;
import dev.holdfast.ClaimOptions;
import dev.holdfast.Enqueued;
import dev.holdfast.Holdfast;
import dev.holdfast.Job;
import dev.holdfast.JobOptions;
import dev.holdfast.JobQueue;
import dev.holdfast.PermanentFailure;
import dev.holdfast.PlainKeys;
import dev.holdfast.QueueOptions;
import dev.holdfast.Schedule;
import dev.holdfast.admin.JobInfo;
import dev.holdfast.admin.JobState;
import dev.holdfast.admin.ScheduleInfo;
import java.io.ByteArrayInputStream;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A queue that is exported and imported goes on as it would have where it was. */
class MoveTest {
    private static final JobOptions PLAIN = JobOptions.defaults();
    private static final JobOptions LATEST = PLAIN.uniqueKey("docs").onDuplicate(JobOptions.OnDuplicate.REPLACE);
    private static final QueueOptions NONE = QueueOptions.defaults();
    private static final Duration HOUR = Duration.ofHours(1);

    @RegisterExtension
    final Rig rig = new Rig();

    private Holdfast holdfast;
    private JobQueue<String> from;
    private JobQueue<String> to;

    @BeforeEach
    void openQueues() {
        // Each test has a client of its own, since a client remembers how its queues are partitioned.
        holdfast = Holdfast.connect(rig.url());
        from = holdfast.queue("from", String.class);
        to = holdfast.queue("to", String.class);
    }

    @AfterEach
    void closeClient() {
        holdfast.close();
    }

    @Test
    void bothRevisionsArriveAndOnlyTheNewerRuns() {
        from.enqueue("v1", LATEST);
        take(from);
        from.enqueue("v2", LATEST);

        move();

        assertThat(payloads(JobState.READY)).containsExactly("v1");
        assertThat(payloads(JobState.BLOCKED)).containsExactly("v2");
        assertThat(take(to).job().payload()).isEqualTo("v2");
        assertThat(to.stats().superseded()).isEqualTo(1);
    }

    @Test
    void anExportWithNoMarksKeepsTheRevisionThatWaitsBehindABackoff() {
        importText("""
                {"id":"0652f1c0a0000000","state":"delayed","payload":"v1","priority":0,"uniqueKey":"docs","orderKey":"k",\
                "source":"from","enqueuedAt":"2024-05-01T10:00:00.000001Z","dueAt":"2099-01-01T00:00:00Z","attempts":3}
                {"id":"0652f1c0a0001000","state":"blocked","payload":"v2","priority":0,"uniqueKey":"docs","orderKey":"k",\
                "source":"from","enqueuedAt":"2024-05-01T10:00:00.000002Z","dueAt":"2024-05-01T10:00:00Z","attempts":0}
                """);

        assertThat(take(to).job().payload()).isEqualTo("v2");
        assertThat(to.stats().superseded()).isEqualTo(1);
    }

    @Test
    void anImportNeverReplacesANewerRevision() {
        from.enqueue("older", LATEST);
        to.enqueue("newer", LATEST);

        assertThat(move().err()).contains("was kept");

        assertThat(take(to).job().payload()).isEqualTo("newer");
        assertThat(to.stats().enqueued()).isEqualTo(1);
    }

    @Test
    void deadRevisionsStayOlderThanThoseThatReplacedThem() {
        for (String key : List.of("completed", "waiting")) {
            from.enqueue("old", LATEST.uniqueKey(key));
            take(from).fail(new PermanentFailure("no"));
        }
        from.enqueue("new", LATEST.uniqueKey("completed"));
        take(from).complete();
        from.enqueue("new", LATEST.uniqueKey("waiting"));

        move();
        to.deadLetters().retryAll();

        assertThat(payloads(JobState.READY)).containsExactly("new");
        assertThat(to.stats().superseded()).isEqualTo(2);
    }

    @Test
    void aHandlerSeesTheSameKeyTimesAndSource() {
        from.configure(NONE.from(PlainKeys.sortedSets("ranking")));
        from.enqueue("plain");
        rig.redis().zadd("ranking", Double.NEGATIVE_INFINITY, "member");
        List<Job<String>> before = List.of(take(from).job(), take(from).job());
        rig.redis().zadd("ranking", 1, "upstream");

        assertThat(rig.run("export from").err()).contains("Left out 1 item");
        rig.redis().del("ranking");
        move();

        for (Job<String> job : before) {
            Job<String> moved = take(to).job();
            assertThat(moved.payload()).isEqualTo(job.payload());
            assertThat(moved.idempotencyKey()).isEqualTo(job.idempotencyKey());
            assertThat(moved.enqueuedAt()).isEqualTo(job.enqueuedAt());
            assertThat(moved.scheduledFor()).isCloseTo(job.scheduledFor(), within(1, ChronoUnit.MILLIS));
            assertThat(moved.score()).isEqualTo(job.score());
            assertThat(moved.source()).isEqualTo(job.score().isPresent() ? "ranking" : "to");
        }
    }

    @Test
    void aReadyJobKeepsItsAgeAndSoItsRank() {
        to.configure(NONE.aging(Duration.ofMinutes(1)));
        to.enqueue("urgent", PLAIN.priority(-10));
        Instant due = Instant.now().minus(HOUR);

        importText("{\"payload\":\"old\",\"state\":\"ready\",\"priority\":10,\"dueAt\":\"" + due + "\"}");

        assertThat(to.stats().oldestReadyAge()).isGreaterThanOrEqualTo(HOUR);
        assertThat(take(to).job().payload()).isEqualTo("old");
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 2})
    void heldKeysStayHeldHoweverTheNewQueueIsPartitioned(int partitions) {
        from = holdfast.queue("from", String.class, NONE.partitions(3));
        to = holdfast.queue("to", String.class, NONE.partitions(partitions));
        List<JobOptions> options = IntStream.range(0, 12)
                .mapToObj(i -> (i % 2 == 0 ? PLAIN : PLAIN.orderKey("line " + i))
                        .uniqueKey("key " + i)
                        .holdUniqueFor(HOUR))
                .toList();
        List<String> ids =
                options.stream().map(held -> from.enqueue("once", held).id()).toList();
        options.forEach(held -> take(from).complete());

        move();

        assertThat(options.stream().map(held -> to.enqueue("again", held)))
                .containsExactlyElementsOf(ids.stream()
                        .map(id -> new Enqueued(id, Enqueued.Outcome.KEPT))
                        .toList());
    }

    @Test
    void optionsArriveWithTheirOverridesApartAndAnOverfullQueueFits() {
        from.enqueueAll(List.of("a", "b", "c"));
        holdfast.queue(
                "from",
                String.class,
                NONE.highestFirst().maxActive(8).rateLimit(5, HOUR).keepDead(9, HOUR));
        from.configure(NONE.maxActive(2).maxLength(2).without(QueueOptions.Name.RATE_LIMIT));
        from.pause();

        move();

        assertThat(to.options()).isEqualTo(from.options());
        assertThat(to.stats().ready()).isEqualTo(3);
        assertThat(to.stats().isPaused()).isFalse();
        to.unset(QueueOptions.Name.MAX_ACTIVE);
        assertThat(to.options().maxActive()).hasValue(8);
    }

    @Test
    void aScheduleGoesOnFromItsNextTickWithItsOptionsAndKnowsItsLastJob() {
        Schedule often = Schedule.every(Duration.ofSeconds(1)).overlap(Schedule.Overlap.SKIP);
        from.schedules()
                .put("often", often, "tick", PLAIN.priority(4).orderKey("k").header("a", "b"));
        from.schedules().put("yearly", Schedule.cron("0 9 1 1 *").zone(ZoneId.of("Asia/Tokyo")), "é");
        Rig.await("a tick", () -> from.schedules().fireDue() > 0);

        String movedJob = move().lines().get(0);

        assertThat(to.schedules().list())
                .usingRecursiveFieldByFieldElementComparatorOnFields("name", "payload", "nextRun", "lastRun")
                .isEqualTo(from.schedules().list());
        assertThat(to.schedules().list())
                .map(ScheduleInfo::schedule)
                .containsExactlyElementsOf(from.schedules().list().stream()
                        .map(ScheduleInfo::schedule)
                        .toList());
        assertThat(to.schedules().list().get(0).lastJobId()).contains(movedJob);
        assertThat(to.find(movedJob).flatMap(JobInfo::tick))
                .isEqualTo(from.schedules().list().get(0).lastRun());
        take(to).complete();
        Job<String> next = take(to).job();
        assertThat(List.of(next.payload(), next.priority(), next.orderKey(), next.headers()))
                .containsExactly("tick", 4, Optional.of("k"), Map.of("a", "b"));
    }

    @Test
    void aStoredExpressionIsNotCheckedAgainAndADeclaredScheduleStaysDeclared() {
        from.schedules().put("stored", Schedule.cron("0 9 * * *"), "tick");
        String entry = rig.redis().hget("holdfast:{from}:schedules", "stored");
        String declared = "{\"declaredUntil\":%d,\"keepFor\":3600000,".formatted(System.currentTimeMillis());
        rig.redis()
                .hset(
                        "holdfast:{from}:schedules",
                        "stored",
                        entry.replace("0 9 * * *", "0 0 9 1-7 * MON").replaceFirst("\\{", declared));

        move();

        ScheduleInfo moved = to.schedules().list().get(0);
        assertThat(moved.schedule().cron()).contains("0 0 9 1-7 * MON");
        assertThat(moved.isDeclared()).isTrue();
    }

    @Test
    void whatTheNewQueueHasSetItselfIsKeptAndNamed() {
        from.configure(NONE.maxActive(2).keepCompleted(5));
        to.configure(NONE.maxActive(7));
        List.of(from, to).forEach(queue -> {
            queue.schedules().put("same", Schedule.every(HOUR), "same");
            queue.schedules().put("other", Schedule.every(HOUR), queue.name());
        });

        Result result = move();

        assertThat(result.err()).hasLineCount(2).contains("own option 'maxActive'", "own schedule 'other'");
        assertThat(to.options()).isEqualTo(NONE.maxActive(7).keepCompleted(5));
        assertThat(to.schedules().list().get(0).payload()).asString(UTF_8).isEqualTo("to");
    }

    @Test
    void anExportOfSomeStatesHasOnlyJobs() {
        from.configure(NONE.maxActive(2));
        from.schedules().put("hourly", Schedule.every(HOUR), "tick");
        from.enqueue("a");

        importText(rig.run("export from --state ready").succeeded().out());

        assertThat(payloads(JobState.READY)).containsExactly("a");
        assertThat(to.options()).isEqualTo(NONE);
        assertThat(to.schedules().list()).isEmpty();
    }

    private Result move() {
        return importText(rig.run("export from").succeeded().out());
    }

    private Result importText(String export) {
        return rig.run(new ByteArrayInputStream(export.getBytes(UTF_8)), "import to")
                .succeeded();
    }

    private List<String> payloads(JobState state) {
        return to.jobs(state, 10).jobs().stream()
                .map(job -> new String(job.payload().orElseThrow(), UTF_8))
                .toList();
    }

    private static Claim<String> take(JobQueue<String> queue) {
        return queue.claim(1, Rig.PATIENCE, ClaimOptions.defaults().lease(HOUR)).get(0);
    }
}
