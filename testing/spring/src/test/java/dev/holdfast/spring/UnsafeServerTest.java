package dev.holdfast.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.Holdfast;
import dev.holdfast.JobQueue;
import dev.holdfast.server.LocalServer;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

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
    void aServerThatForbidsWaitStopsTheStartOnlyIfReplicasWereAskedFor() {
        try (LocalServer server = LocalServer.start("--rename-command", "WAIT", "HIDDEN")) {
            ApplicationContextRunner app = Apps.unconnected().withPropertyValues("holdfast.url=" + server.url());

            app.run(context -> assertThat(context).hasNotFailed());
            app.withPropertyValues("holdfast.durability.replicas=1")
                    .run(context -> assertThat(context).getFailure().hasStackTraceContaining("does not allow WAIT"));
        }
    }
}
