package dev.holdfast.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.holdfast.Holdfast;
import dev.holdfast.JobQueue;
import dev.holdfast.server.LocalServer;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.test.util.ReflectionTestUtils;

class UnsafeServerTest {
    @Test
    void aServerThatDeletesJobsStopsTheStartUnlessThatIsAccepted() {
        try (LocalServer server = LocalServer.start("--maxmemory", "100mb", "--maxmemory-policy", "allkeys-lru")) {
            ApplicationContextRunner app = Apps.unconnected().withPropertyValues("holdfast.url=" + server.url());

            app.run(context -> assertThat(context)
                    .getFailure()
                    .hasStackTraceContaining("allkeys-lru")
                    .hasStackTraceContaining("holdfast.accept-eviction=true"));
            app.withPropertyValues("holdfast.accept-eviction=true").run(context -> {
                JobQueue<String> queue = context.getBean(Holdfast.class).queue("work", String.class);
                queue.enqueue("job");
                assertThat(queue.stats().ready()).isOne();
            });
        }
    }

    @Test
    void itStopsTheStartOfAnApplicationWithAClientOfItsOwnToo() {
        try (LocalServer server = LocalServer.start("--maxmemory", "100mb", "--maxmemory-policy", "allkeys-lru")) {
            Apps.unconnected()
                    .withBean(Holdfast.class, () -> Holdfast.connect(server.url()))
                    .run(context -> assertThat(context).getFailure().hasStackTraceContaining("allkeys-lru"));
        }
    }

    @Test
    void oneThatComesAfterTheStartShowsInTheHealthUntilItIsMended() {
        try (LocalServer server = LocalServer.start("--maxmemory", "100mb", "--maxmemory-policy", "allkeys-lru")) {
            server.kill();
            Apps.unconnected()
                    .withPropertyValues("holdfast.url=" + server.url())
                    .withUserConfiguration(Database.class)
                    .withBean(Sender.class)
                    .run(app -> {
                        server.restart();
                        await().untilAsserted(() ->
                                assertThat(health(app)).startsWith("DOWN").contains("allkeys-lru"));

                        server.call("CONFIG", "SET", "maxmemory-policy", "noeviction");
                        await().untilAsserted(() -> assertThat(health(app)).startsWith("UP"));
                    });
        }
    }

    private static String health(ApplicationContext app) {
        Object health = ReflectionTestUtils.invokeMethod(app.getBean("holdfastHealthIndicator"), "health");
        return String.valueOf(health);
    }

    @Test
    void aServerThatForbidsWaitStopsTheStartOnlyIfReplicasWereAskedFor() {
        try (LocalServer server = LocalServer.start("--rename-command", "WAIT", "HIDDEN")) {
            ApplicationContextRunner app = Apps.unconnected().withPropertyValues("holdfast.url=" + server.url());

            app.run(context -> assertThat(context).hasNotFailed());
            app.withPropertyValues("holdfast.durability.replicas=1")
                    .run(context -> assertThat(context).getFailure().hasStackTraceContaining("does not allow WAIT"));
        }
    }
}
