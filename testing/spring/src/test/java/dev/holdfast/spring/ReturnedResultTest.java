package dev.holdfast.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.Codec;
import dev.holdfast.JobQueue;
import dev.holdfast.codec.TypeRef;
import dev.holdfast.testkit.HoldfastKit;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.AutoConfigurations;

class ReturnedResultTest {
    sealed interface Outcome {}

    record Sent(int count) implements Outcome {}

    record Bounced(String reason) implements Outcome {}

    private static final List<Outcome> OUTCOMES = List.of(new Sent(1), new Bounced("full"));

    static class Handlers {
        @JobHandler(queue = "kinds")
        List<Outcome> kinds() {
            return OUTCOMES;
        }

        @JobHandler(queue = "untyped")
        Map<String, Object> untyped() {
            return Map.of("hunter2", UUID.randomUUID(), "count", 1);
        }
    }

    @Test
    void whatAHandlerReturnsArrivesEqualOrFailsItsJobWithoutBeingQuoted() {
        Apps.underKit()
                .withConfiguration(AutoConfigurations.of(Apps.boot(
                        "autoconfigure.jackson.JacksonAutoConfiguration",
                        "jackson.autoconfigure.JacksonAutoConfiguration")))
                .withBean(Handlers.class)
                .run(app -> {
                    Apps.ready(app);
                    HoldfastKit kit = app.getBean(HoldfastKit.class);
                    JobQueue<String> kinds = kit.holdfast().queue("kinds", String.class);
                    JobQueue<String> untyped = kit.holdfast().queue("untyped", String.class);
                    String id = kinds.enqueue("job").id();
                    untyped.enqueue("job");

                    kit.advance(Duration.ofSeconds(1));

                    assertThat(kinds.awaitResult(id, Codec.json(new TypeRef<List<Outcome>>() {}), Duration.ZERO)
                                    .value())
                            .contains(OUTCOMES);
                    assertThat(untyped.deadLetters().list(1).get(0).error())
                            .contains("At Map[*]", "java.util.UUID", "Declare its type")
                            .doesNotContain("hunter2");
                });
    }
}
