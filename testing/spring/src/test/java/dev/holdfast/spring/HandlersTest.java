package dev.holdfast.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.Batch;
import dev.holdfast.Holdfast;
import dev.holdfast.Job;
import dev.holdfast.JobOptions;
import dev.holdfast.JobQueue;
import dev.holdfast.PermanentFailure;
import dev.holdfast.QueueOptions;
import dev.holdfast.Topic;
import dev.holdfast.hook.Interceptor;
import dev.holdfast.testkit.HoldfastKit;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;
import org.springframework.context.annotation.Scope;
import org.springframework.context.annotation.ScopedProxyMode;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.transaction.annotation.Transactional;

class HandlersTest {
    record Email(String to) {}

    abstract static class Generic<T> {
        final List<Object> seen = new ArrayList<>();

        @JobHandler(queue = "inherited")
        void inherited(List<T> payload) {
            seen.add(payload);
        }
    }

    static class Shapes extends Generic<Email> {
        @JobHandler(queue = "${mail.queue}")
        int payloadAndJob(Email email, Job<?> job) {
            seen.add(email);
            return job.attempt() + 41;
        }

        @JobHandler(queue = "numbers")
        void primitive(long number) {
            seen.add(number);
        }

        @JobHandler(queue = "batches", batchSize = "2")
        void batch(Batch<String> batch) {
            seen.add(batch.payloads());
        }

        @JobHandler(queue = "listed", list = "${holdfast.namespace}:list")
        void list(Job<Email> job) {
            seen.add(job.payload());
        }

        @JobHandler(queue = "ranked", sortedSets = "${holdfast.namespace}:ranking")
        void ranking(Job<String> job) {
            seen.add(job.score().orElseThrow());
        }

        @JobHandler(topic = "events", group = "audit")
        void group(Email email) {
            seen.add(email);
        }
    }

    record Producer(
            @QueueName("${mail.queue}") JobQueue<Email> emails,
            @QueueName("inherited") JobQueue<List<Email>> lists,
            @TopicName("events") Topic<Email> events) {}

    @Test
    void aMethodServesAQueuePlainKeysOrAGroupWithTheTypeOfItsParameter() {
        Apps.underKit()
                .withPropertyValues("mail.queue=emails")
                .withBean(Shapes.class)
                .withBean(Producer.class)
                .run(app -> {
                    Apps.ready(app);
                    Holdfast holdfast = app.getBean(Holdfast.class);
                    Producer producer = app.getBean(Producer.class);
                    String prefix = app.getEnvironment().getProperty("holdfast.namespace");
                    String id = producer.emails()
                            .enqueue(new Email("a"), JobOptions.defaults().keepResult(Duration.ofHours(1)))
                            .id();
                    producer.lists().enqueue(List.of(new Email("b")));
                    producer.events().publish(new Email("c"));
                    holdfast.queue("numbers", Long.class).enqueue(7L);
                    holdfast.queue("batches", String.class).enqueueAll(List.of("x", "y", "z"));
                    Apps.SERVER.call("LPUSH", prefix + ":list", "{\"to\":\"d\"}");
                    Apps.SERVER.call("ZADD", prefix + ":ranking", "2.5", "e");

                    app.getBean(HoldfastKit.class).runReady();

                    assertThat(app.getBean(Shapes.class).seen)
                            .containsExactlyInAnyOrder(
                                    new Email("a"),
                                    List.of(new Email("b")),
                                    new Email("c"),
                                    new Email("d"),
                                    7L,
                                    2.5,
                                    List.of("x", "y"),
                                    List.of("z"));
                    assertThat(producer.emails()
                                    .awaitResult(id, Integer.class, Duration.ZERO)
                                    .value())
                            .contains(42);
                });
    }

    static class Failing {
        @JobHandler(queue = "own", maxAttempts = "2", backoff = "2h")
        void own() throws IOException {
            throw new IOException("own");
        }

        @JobHandler(queue = "shared")
        void shared(String text) {
            throw text.equals("hopeless") ? new PermanentFailure(text) : new IllegalStateException(text);
        }
    }

    @Test
    void whatAMethodThrowsIsRetriedByItsOwnSettingsOrTheWorkers() {
        Apps.underKit()
                .withPropertyValues("holdfast.worker.retry.max-attempts=3")
                .withBean(Failing.class)
                .run(app -> {
                    Apps.ready(app);
                    HoldfastKit kit = app.getBean(HoldfastKit.class);
                    kit.holdfast().queue("own", String.class).enqueue("any");
                    kit.holdfast().queue("shared", String.class).enqueueAll(List.of("hopeless", "again"));

                    assertThat(kit.advance(Duration.ofMinutes(30)))
                            .map(run -> run.failure().orElseThrow().getMessage())
                            .containsExactlyInAnyOrder("own", "hopeless", "again", "again", "again");
                    assertThat(kit.advance(Duration.ofDays(1)))
                            .singleElement()
                            .satisfies(run -> assertThat(run.failure()).containsInstanceOf(IOException.class));
                });
    }

    static class Notes {
        @Autowired
        JdbcClient jdbc;

        @JobHandler(queue = "notes")
        @Transactional
        public void write(Job<String> job) {
            Database.note(jdbc, job.payload() + job.attempt());
            if (job.attempt() == 1) {
                throw new IllegalStateException("Not yet.");
            }
        }
    }

    @Lazy
    static class LazyNotes extends Notes {}

    @Scope(value = "prototype", proxyMode = ScopedProxyMode.TARGET_CLASS)
    static class ScopedNotes extends Notes {}

    @ParameterizedTest
    @ValueSource(classes = {Notes.class, LazyNotes.class, ScopedNotes.class})
    void aCallGoesThroughTheProxy(Class<?> bean) {
        Apps.underKit().withUserConfiguration(Database.class, bean).run(app -> {
            Apps.ready(app);
            HoldfastKit kit = app.getBean(HoldfastKit.class);
            kit.holdfast().queue("notes", String.class).enqueue("attempt ");

            kit.advance(Duration.ofMinutes(1));

            assertThat(Database.notes(app)).containsExactly("attempt 2");
        });
    }

    @Configuration(proxyBeanMethods = false)
    static class Extras {
        final List<String> seen = new ArrayList<>();

        @Bean
        @QueueName("small")
        QueueOptions smallOptions() {
            return QueueOptions.defaults().maxLength(3);
        }

        /** A bean of the very type must not be taken for the queue that is named. */
        @Bean
        JobQueue<String> other(Holdfast holdfast) {
            return holdfast.queue("other", String.class);
        }

        @Bean
        Interceptor tenant() {
            return new Interceptor() {
                @Override
                public Map<String, String> headers(String destination) {
                    return Map.of("tenant", "acme");
                }
            };
        }
    }

    record Small(@QueueName("small") JobQueue<String> queue) {}

    @Test
    void anInjectedQueueHasItsOptionsAndHooksAndIsTakenForItsHandle() {
        Apps.underKit()
                .withUserConfiguration(Extras.class)
                .withBean(Small.class)
                .run(app -> {
                    JobQueue<String> queue = app.getBean(Small.class).queue();
                    HoldfastKit kit = app.getBean(HoldfastKit.class);
                    List<String> seen = app.getBean(Extras.class).seen;
                    queue.enqueue("one");
                    assertThat(queue.options().maxLength()).hasValue(3);
                    assertThat(kit.waiting(queue)).containsExactly("one");

                    app.getBean(Holdfast.class)
                            .worker()
                            .handle(queue, job -> seen.add(job.source() + job.headers()))
                            .start();
                    kit.runReady();

                    assertThat(seen).containsExactly("small{tenant=acme}");
                });
    }
}
