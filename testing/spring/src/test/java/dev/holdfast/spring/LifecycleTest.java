package dev.holdfast.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.holdfast.Holdfast;
import dev.holdfast.Job;
import dev.holdfast.JobQueue;
import dev.holdfast.server.LocalServer;
import dev.holdfast.testkit.HoldfastKit;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.core.annotation.Order;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.test.util.ReflectionTestUtils;

class LifecycleTest {
    static class Slow {
        final CountDownLatch started = new CountDownLatch(1);
        final CountDownLatch mayEnd = new CountDownLatch(1);
        final List<String> notes = new CopyOnWriteArrayList<>();

        @Autowired
        ApplicationContext context;

        @JobHandler(queue = "slow")
        void run(String text) throws InterruptedException {
            started.countDown();
            mayEnd.await();
            context.getBean(JdbcClient.class).sql("SELECT 1").query().singleValue();
            notes.add(text);
        }
    }

    private final ApplicationContextRunner runner = Apps.real().withUserConfiguration(Database.class, Slow.class);

    @Test
    void theWorkerStartsWhenReadyAndItsJobsEndBeforeTheDataSource() {
        runner.withPropertyValues("holdfast.worker.concurrency=1").run(app -> {
            Slow slow = app.getBean(Slow.class);
            JobQueue<String> queue = app.getBean(Holdfast.class).queue("slow", String.class);
            queue.enqueueAll(List.of("running", "waiting"));
            assertThat(queue.workerCount()).isZero();

            Apps.ready(app);
            slow.started.await();
            await().until(() -> queue.workerCount() == 1);
            CompletableFuture<Void> closing = CompletableFuture.runAsync(app::close);
            await().until(() -> queue.workerCount() == 0);
            assertThat(closing).isNotDone();
            slow.mayEnd.countDown();
            closing.join();

            assertThat(slow.notes).containsExactly("running");
        });
    }

    @Test
    void aContextThatIsStoppedAndStartedGetsANewWorker() {
        runner.run(app -> {
            Slow slow = app.getBean(Slow.class);
            slow.mayEnd.countDown();
            Apps.ready(app);
            app.stop();
            app.getBean(Holdfast.class).queue("slow", String.class).enqueue("later");

            app.start();

            await().until(() -> slow.notes.equals(List.of("later")));
        });
    }

    @Test
    void aProcessWithNoWorkerIsAsHealthyAsItsRedis() {
        try (LocalServer server = LocalServer.start()) {
            Apps.unconnected()
                    .withPropertyValues("holdfast.url=" + server.url(), "holdfast.timeout=2s")
                    .run(app -> {
                        Object indicator = app.getBean("holdfastHealthIndicator");
                        Supplier<String> health = () -> ReflectionTestUtils.invokeMethod(indicator, "health")
                                .toString();
                        await().until(() -> health.get().startsWith("UP"));

                        server.kill();

                        assertThat(health.get()).startsWith("DOWN");
                    });
        }
    }

    static class Quick {
        /** The jobs of one claim share a fence. */
        final Map<Long, Integer> claimSizes = new ConcurrentHashMap<>();

        @JobHandler(queue = "quick")
        void run(Job<String> job) {
            claimSizes.merge(job.fence(), 1, Integer::sum);
        }
    }

    @Test
    void claimingAheadCanBeTurnedOff() {
        Apps.real()
                .withUserConfiguration(Quick.class)
                .withPropertyValues("holdfast.worker.claim-ahead=false")
                .run(app -> {
                    JobQueue<String> queue = app.getBean(Holdfast.class).queue("quick", String.class);
                    queue.enqueueAll(Collections.nCopies(2_000, "x"));

                    Apps.ready(app);
                    await().until(() -> queue.stats().isDrained());

                    assertThat(Collections.max(
                                    app.getBean(Quick.class).claimSizes.values()))
                            .isEqualTo(16);
                });
    }

    static class Ranked {
        final List<String> seen = new CopyOnWriteArrayList<>();

        @JobHandler(queue = "bulk")
        @Order(2)
        void bulk(String text) {
            seen.add(text);
        }

        @JobHandler(queue = "urgent")
        @Order(1)
        void urgent(String text) {
            seen.add(text);
        }
    }

    @Test
    void aStrictOrderFollowsTheMethodsOrder() {
        Apps.real()
                .withBean(Ranked.class)
                .withPropertyValues("holdfast.worker.strict-order=true", "holdfast.worker.concurrency=1")
                .run(app -> {
                    for (String name : List.of("bulk", "urgent")) {
                        app.getBean(Holdfast.class).queue(name, String.class).enqueueAll(List.of(name, name));
                    }
                    Apps.ready(app);

                    assertThat(await().until(() -> app.getBean(Ranked.class).seen, seen -> seen.size() == 4))
                            .containsExactly("urgent", "urgent", "bulk", "bulk");
                });
    }

    static class Wide {
        final CountDownLatch allRunning = new CountDownLatch(200 + 16);

        @JobHandler(queue = "wide", concurrency = "200")
        void wide() throws InterruptedException {
            other();
        }

        @JobHandler(queue = "other")
        void other() throws InterruptedException {
            allRunning.countDown();
            allRunning.await();
        }
    }

    @Test
    void aHandlersConcurrencyIsHonouredBesideTheSlotsOfTheOthers() {
        Apps.real().withBean(Wide.class).run(app -> {
            Holdfast holdfast = app.getBean(Holdfast.class);
            holdfast.queue("wide", String.class).enqueueAll(Collections.nCopies(200, "job"));
            holdfast.queue("other", String.class).enqueueAll(Collections.nCopies(16, "job"));
            Apps.ready(app);

            await().until(() -> app.getBean(Wide.class).allRunning.getCount() == 0);
        });
    }

    @Test
    void aHandlersConcurrencyIsRefusedIfTheWorkersWasSetLower() {
        Apps.real()
                .withBean(Wide.class)
                .withPropertyValues("holdfast.worker.concurrency=16")
                .run(app -> assertThatThrownBy(() -> Apps.ready(app))
                        .hasMessageContainingAll("'wide'", "200", "16", "Raise"));
    }

    @Test
    void aProducerRunsNoHandlers() {
        Apps.underKit()
                .withUserConfiguration(Slow.class)
                .withPropertyValues("holdfast.worker.enabled=false")
                .run(app -> {
                    Apps.ready(app);
                    app.getBean(Slow.class).mayEnd.countDown();
                    app.getBean(Holdfast.class).queue("slow", String.class).enqueue("for another process");

                    assertThat(app.getBean(HoldfastKit.class).runReady()).isEmpty();
                });
    }
}
