package dev.holdfast.consumer;

import static dev.holdfast.support.Waits.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.ClaimOptions;
import dev.holdfast.Job;
import dev.holdfast.JobOptions;
import dev.holdfast.JobQueue;
import dev.holdfast.RetryPolicy;
import dev.holdfast.Worker;
import dev.holdfast.support.TestRedis;
import dev.holdfast.support.Waits;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Workers of different versions of a program share a queue. */
class RolloutTest {
    interface Old {
        sealed interface Task {}

        record Email(String to) implements Old.Task {}
    }

    interface New {
        sealed interface Task {}

        record Email(String to, String language) implements New.Task {}

        record Fax(String number) implements New.Task {}
    }

    @RegisterExtension
    final TestRedis redis = new TestRedis();

    private JobQueue<Old.Task> oldQueue;
    private JobQueue<New.Task> newQueue;

    @BeforeEach
    void openQueues() {
        oldQueue = redis.holdfast().queue("tasks", Old.Task.class);
        newQueue = redis.holdfast().queue("tasks", New.Task.class);
    }

    @Test
    void aNewKindWaitsForAWorkerThatKnowsIt() {
        newQueue.enqueue(new New.Fax("1"), JobOptions.defaults().maxAttempts(1));
        try (Worker old = redis.holdfast().worker().handle(oldQueue, job -> {}).start()) {
            eventually().until(() -> oldQueue.stats().delayed() == 1);
        }

        Job<New.Task> job = newQueue.claim(1, Waits.DEADLINE).get(0).job();

        assertThat(job.payload()).isEqualTo(new New.Fax("1"));
        assertThat(job.attempt()).isEqualTo(1);
    }

    @Test
    void aKindThatNoWorkerKnowsDiesAfterADay() {
        String id = newQueue.enqueue(new New.Fax("1")).id();
        assertThat(oldQueue.claim(1, Duration.ZERO)).isEmpty();
        String note = redis.commands().hget("holdfast:{tasks}:notes", id);
        long dayAgo = Instant.now().minus(Duration.ofHours(24)).toEpochMilli();
        assertThat(note).contains("unknownSince");
        redis.commands()
                .hset(
                        "holdfast:{tasks}:notes",
                        id,
                        note.replaceFirst("\"unknownSince\":\\d+", "\"unknownSince\":" + dayAgo));

        redis.holdfast().worker().handle(oldQueue, job -> {}).start();

        eventually()
                .untilAsserted(() -> assertThat(oldQueue.deadLetters().list(1))
                        .singleElement()
                        .asString()
                        .contains("knows no 'Fax'"));
    }

    @Test
    void aClaimDoesNotWorkThroughABacklogOfUnknownKindsWhileItHoldsAJob() {
        oldQueue.enqueue(new Old.Email("a"));
        newQueue.enqueueAll(Collections.nCopies(500, new New.Fax("1")));

        assertThat(oldQueue.claim(10, Duration.ZERO)).hasSize(1);
        assertThat(redis.commands().hlen("holdfast:{tasks}:notes")).isEqualTo(9);
    }

    @Test
    void aNewFieldSurvivesARetryByAnOldWorker() {
        newQueue.enqueue(new New.Email("a", "fr"));

        oldQueue.claim(1, Duration.ZERO, ClaimOptions.defaults().retry(RetryPolicy.fixed(Duration.ZERO)))
                .get(0)
                .fail(new IOException());

        assertThat(newQueue.claim(1, Duration.ZERO).get(0).job().payload()).isEqualTo(new New.Email("a", "fr"));
    }

    @Test
    void aCorruptPayloadIsKeptRawAndHoldsUpNoOther() {
        byte[] corrupt = {'{', (byte) 0xFF, 0};
        redis.holdfast().queue("tasks", byte[].class).enqueueAll(List.of(corrupt, "null".getBytes(UTF_8)));
        oldQueue.enqueue(new Old.Email("a"));

        assertThat(oldQueue.claim(1, Duration.ZERO))
                .extracting(claim -> claim.job().payload())
                .containsExactly(new Old.Email("a"));
        assertThat(oldQueue.deadLetters().list(9))
                .hasSize(2)
                .allMatch(dead -> dead.error().contains("cannot be decoded"));
        assertThat(oldQueue.deadLetters().list(1).get(0).payload()).isEqualTo(corrupt);
    }
}
