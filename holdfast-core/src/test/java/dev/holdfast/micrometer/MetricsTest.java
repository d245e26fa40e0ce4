package dev.holdfast.micrometer;

import static dev.holdfast.support.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.holdfast.Claim;
import dev.holdfast.ClaimOptions;
import dev.holdfast.Holdfast;
import dev.holdfast.HoldfastException;
import dev.holdfast.JobOptions;
import dev.holdfast.JobQueue;
import dev.holdfast.PermanentFailure;
import dev.holdfast.RetryPolicy;
import dev.holdfast.Schedule;
import dev.holdfast.Topic;
import dev.holdfast.internal.client.Simulation;
import dev.holdfast.support.TestRedis;
import dev.holdfast.support.Waits;
import dev.holdfast.testsupport.Aftermath;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.OptionalDouble;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.DoublePredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Metrics as Prometheus scrapes them. */
class MetricsTest {
    private static final String JOBS = "source=\"jobs\"";
    private static final String SHIPPING = "group=\"shipping\"";
    private static final Duration HOUR = Duration.ofHours(1);

    @RegisterExtension
    final TestRedis redis = new TestRedis();

    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);

    @Test
    void aWorkerCountsOutcomesAndTimesWaitsAndRuns() {
        Holdfast holdfast = measured(redis.url());
        JobQueue<String> queue = holdfast.queue("jobs", String.class);
        Topic<String> topic = holdfast.topic("orders", String.class);
        queue.enqueueAll(List.of("slow", "flaky", "hopeless"));
        topic.publish("x");
        redis.awaitServerTime(Duration.ofMillis(100));

        holdfast.worker()
                .retry(RetryPolicy.fixed(Duration.ofMillis(1)))
                .handle(queue, job -> {
                    if (job.payload().equals("slow")) {
                        redis.awaitServerTime(Duration.ofMillis(60));
                    } else if (job.payload().equals("hopeless")) {
                        throw new PermanentFailure("never");
                    } else if (job.attempt() == 1) {
                        throw new IllegalStateException("not yet");
                    }
                })
                .handle(topic.group("shipping"), job -> {})
                .start();

        awaitOutcomes("completed", 2);
        awaitOutcomes("retrying", 1);
        awaitOutcomes("died", 1);
        await(is(1), "holdfast_outcomes_total", SHIPPING, "source=\"orders\"", "completed");
        await(is(4), "holdfast_wait_seconds_count", JOBS);
        await(seconds -> seconds >= 0.29 && seconds < 600, "holdfast_wait_seconds_sum", JOBS);
        await(is(4), "holdfast_run_seconds_count", JOBS);
        await(seconds -> seconds >= 0.05 && seconds < 600, "holdfast_run_seconds_sum", JOBS);
        await(claims -> claims > 0, "holdfast_empty_claims_total", JOBS);
    }

    @Test
    void theDelayOfASchedulesJobIsNoWait() {
        AtomicReference<Instant> now = new AtomicReference<>(redis.serverTime());
        JobMetrics metrics = new JobMetrics(registry);
        JobQueue<String> queue = redis.connect(builder -> {
                    new Simulation(now::get).attach(builder);
                    return builder.listener(metrics);
                })
                .queue("jobs", String.class);
        Instant tick = queue.schedules()
                .put(
                        "daily",
                        Schedule.every(Duration.ofDays(1)),
                        "x",
                        JobOptions.defaults().delay(HOUR))
                .nextRun();

        now.set(tick);
        queue.schedules().fireDue();
        now.set(tick.plus(HOUR).plusSeconds(5));
        claim(queue, HOUR).complete();

        await(is(5), "holdfast_wait_seconds_sum", JOBS);
    }

    @Test
    void rescuesLostLeasesReleasesAndCancellationsAreCounted() {
        JobQueue<String> queue = measured(redis.url()).queue("jobs", String.class);
        String id = queue.enqueue("x").id();

        Claim<String> stale = claim(queue, Duration.ofMillis(100));
        claim(queue, HOUR).release();
        stale.complete();
        Claim<String> last = claim(queue, HOUR);
        queue.cancel(id);
        last.extend(HOUR);
        last.fail(new IllegalStateException());

        await(is(1), "holdfast_rescues_total", JOBS);
        awaitOutcomes("released", 1);
        awaitOutcomes("leaseLost", 1);
        awaitOutcomes("cancelled", 1);
        awaitOutcomes("completed", 0);
    }

    @Test
    void redisErrorsAreCountedByKind() {
        JobQueue<String> queue = measured(redis.proxy().url()).queue("jobs", String.class);
        queue.enqueue("first");
        await(is(0), "holdfast_redis_errors_total", "refused");

        redis.commands().configSet("maxmemory", "1");
        assertThatThrownBy(() -> queue.enqueue("no room")).isInstanceOf(HoldfastException.class);
        redis.commands().configSet("maxmemory", "0");
        await(is(1), "holdfast_redis_errors_total", "refused");

        redis.proxy().dropReply(request -> request.contains("cut off"), Aftermath.CUT);
        queue.enqueue("cut off");
        await(errors -> errors > 0, "holdfast_redis_errors_total", "unavailable");
    }

    @Test
    void neitherJobsNorCausesAddMeters() {
        JobQueue<String> queue = measured(redis.url()).queue("jobs", String.class);
        queue.enqueue("first");
        claim(queue, HOUR).complete();
        int meters = registry.getMeters().size();

        IntStream.range(0, 20).forEach(i -> {
            queue.enqueue("job " + i, JobOptions.defaults().priority(i).orderKey("key " + i));
            claim(queue, HOUR).fail(new PermanentFailure("cause " + i));
        });

        awaitOutcomes("died", 20);
        assertThat(registry.getMeters()).hasSize(meters);
    }

    @Test
    void gaugesFollowQueuesAndGroupsAsTheyComeAndGo() {
        Holdfast holdfast = redis.holdfast();
        survey(holdfast);
        JobQueue<String> queue = holdfast.queue("jobs", String.class);
        queue.enqueueAll(List.of("a", "b", "c"));
        queue.enqueue("later", JobOptions.defaults().delay(HOUR));
        claim(queue, HOUR).fail(new PermanentFailure("never"));
        queue.pause();
        Topic<String> topic = holdfast.topic("orders", String.class);
        topic.group("shipping");
        String id = topic.publishAll(List.of("a", "b", "c")).get(0).id();
        redis.server().call("XREADGROUP", "GROUP", "shipping", "other", "COUNT", "1", "STREAMS", "orders", ">");
        redis.server().call("XCLAIM", "orders", "shipping", "other", "0", id, "IDLE", "3600000");

        await(is(2), "holdfast_jobs", JOBS, "group=\"\"", "state=\"ready\"");
        await(is(1), "holdfast_jobs", JOBS, "state=\"delayed\"");
        await(is(1), "holdfast_jobs", JOBS, "state=\"dead\"");
        await(is(4), "holdfast_events_total", JOBS, "event=\"enqueued\"");
        await(is(1), "holdfast_paused", JOBS);
        await(is(0), "holdfast_suspects", JOBS);
        await(is(0), "holdfast_workers", JOBS);
        await(seconds -> seconds > 0 && seconds < 600, "holdfast_oldest_age_seconds", JOBS);
        await(is(2), "holdfast_jobs", SHIPPING, "state=\"lag\"");
        await(is(1), "holdfast_jobs", SHIPPING, "state=\"pending\"");
        await(seconds -> seconds >= 3_600 && seconds < 4_200, "holdfast_longest_idle_seconds", SHIPPING);

        queue.delete();
        eventually().until(() -> !registry.scrape().contains(JOBS));
        await(is(1), "holdfast_readable", SHIPPING);
    }

    @Test
    void gaugesSayWhenTheyCannotBeReadAndThenRecover() {
        JobQueue<String> queue = redis.holdfast().queue("jobs", String.class);
        queue.enqueue("a");
        redis.holdfast().queue("broken", String.class).enqueue("a");
        redis.commands().set("holdfast:{broken}:delayed", "text");
        redis.holdfast().topic("bent", String.class).group("shipping");
        redis.commands().set("holdfast:{bent}:topic:callers", "text");
        survey(redis.connect(builder -> builder.url(redis.proxy().url()).timeout(Duration.ofSeconds(2))));
        await(is(0), "holdfast_readable", "bent", "group=\"*\"");
        await(is(0), "holdfast_readable", "broken");
        await(is(1), "holdfast_readable", JOBS);

        redis.proxy().refuseNewConnections();
        redis.proxy().cut();
        await(is(0), "holdfast_readable", JOBS);
        await(Double::isNaN, "holdfast_jobs", JOBS, "state=\"ready\"");
        await(is(1), "holdfast_events_total", JOBS, "event=\"enqueued\"");

        queue.enqueue("b");
        redis.commands().del("holdfast:{broken}:delayed", "holdfast:{bent}:topic:callers");
        redis.proxy().heal();
        await(is(2), "holdfast_jobs", JOBS, "state=\"ready\"");
        await(is(1), "holdfast_readable", "broken");
        eventually().until(() -> !registry.scrape().contains("group=\"*\""));
    }

    private Holdfast measured(String url) {
        JobMetrics metrics = new JobMetrics(registry);
        return redis.connect(builder -> builder.url(url).listener(metrics).interceptor(metrics));
    }

    private void survey(Holdfast holdfast) {
        redis.closeLater(new SourceMetrics(holdfast, Duration.ofMillis(20))).bindTo(registry);
    }

    private static Claim<String> claim(JobQueue<String> queue, Duration lease) {
        return queue.claim(1, Waits.DEADLINE, ClaimOptions.defaults().lease(lease))
                .get(0);
    }

    private static DoublePredicate is(double expected) {
        return value -> value == expected;
    }

    private void awaitOutcomes(String outcome, int count) {
        await(is(count), "holdfast_outcomes_total", JOBS, "outcome=\"" + outcome + "\"");
    }

    private void await(DoublePredicate expected, String name, String... labels) {
        eventually().untilAsserted(() -> {
            String scrape = registry.scrape();
            OptionalDouble value = scrape.lines()
                    .filter(line ->
                            line.startsWith(name + "{") && Stream.of(labels).allMatch(line::contains))
                    .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' ') + 1)))
                    .findFirst();
            assertThat(value.stream().anyMatch(expected))
                    .as("%s %s in%n%s", name, List.of(labels), scrape)
                    .isTrue();
        });
    }
}
