package dev.holdfast.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.holdfast.Batch;
import dev.holdfast.Codec;
import dev.holdfast.Job;
import dev.holdfast.JobQueue;
import dev.holdfast.PlainKeys;
import dev.holdfast.QueueOptions;
import dev.holdfast.codec.CodecFactory;
import dev.holdfast.spring.internal.HoldfastProperties;
import dev.holdfast.testkit.HoldfastKit;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.context.annotation.Bean;
import org.springframework.transaction.annotation.Transactional;

class MistakesTest {
    static class TwoPayloads {
        @JobHandler(queue = "q")
        void wrong(String one, String two) {}
    }

    static class TwoTypes {
        @JobHandler(queue = "q")
        void wrong(String one, Job<Integer> job) {}
    }

    static class NoType {
        @JobHandler(queue = "q")
        void wrong(Batch<?> batch) {}
    }

    static class Static {
        @JobHandler(queue = "q")
        static void wrong(String one) {}
    }

    static class Asynchronous {
        @JobHandler(queue = "q")
        CompletableFuture<String> wrong(String one) {
            return new CompletableFuture<>();
        }
    }

    static class NoGroup {
        @JobHandler(topic = "t")
        void wrong(String one) {}
    }

    static class BadTimeout {
        @JobHandler(queue = "q", timeout = "soon")
        void wrong(String one) {}
    }

    static class NoUnit {
        @JobHandler(queue = "q", timeout = "30")
        void wrong(String one) {}
    }

    static class EmptyBatch {
        @JobHandler(queue = "q", batchSize = "0")
        void wrong(Batch<String> batch) {}
    }

    static class NoInbox {
        @JobHandler(queue = "q", once = true)
        void wrong(String one) {}
    }

    static class Twice {
        @JobHandler(queue = "q")
        void wrong(String one) {}

        @JobHandler(queue = "q")
        void other(String one) {}
    }

    static class OnlySchedule {
        @JobSchedule(every = "1m")
        void wrong() {}
    }

    static class BadCron {
        @JobHandler(queue = "q")
        @JobSchedule(cron = "at noon")
        void wrong() {}
    }

    static class BadPayload {
        @JobHandler(queue = "q")
        @JobSchedule(every = "1m", payload = "seven")
        void wrong(int number) {}
    }

    static Stream<Arguments> mistakes() {
        return Stream.of(
                arguments(TwoPayloads.class, "one payload"),
                arguments(TwoTypes.class, "both java.lang.String and java.lang.Integer"),
                arguments(NoType.class, "type of the payloads is not known"),
                arguments(Static.class, "private or static"),
                arguments(Asynchronous.class, "asynchronous"),
                arguments(NoGroup.class, "a topic and a group"),
                arguments(BadTimeout.class, "timeout must be a duration"),
                arguments(NoUnit.class, "timeout must be a duration such as 30s, but is '30'"),
                arguments(EmptyBatch.class, "batchSize must be from 1 to 1000, but is 0"),
                arguments(NoInbox.class, "no primary DataSource"),
                arguments(Twice.class, "Twice.other"),
                arguments(OnlySchedule.class, "needs a @JobHandler"),
                arguments(BadCron.class, "at noon"),
                arguments(BadPayload.class, "cannot read the schedule's payload"));
    }

    @ParameterizedTest
    @MethodSource("mistakes")
    void aWrongHandlerFailsTheStartWithItsName(Class<?> bean, String reason) {
        Apps.real()
                .withBean(bean)
                .run(app -> assertThat(app).getFailure().hasMessageContainingAll(bean.getName() + ".wrong", reason));
    }

    static class Final {
        @JobHandler(queue = "q")
        public final void wrong() {}

        @Transactional
        public void advised() {}
    }

    @Test
    void aFinalMethodOfAProxyIsRefused() {
        Apps.real()
                .withUserConfiguration(Database.class, Final.class)
                .run(app -> assertThatThrownBy(() -> Apps.ready(app))
                        .hasMessageContainingAll("Final.wrong", "must not be final"));
    }

    static class KeysTwice {
        @Bean
        @QueueName("q")
        QueueOptions options() {
            return QueueOptions.defaults().from(PlainKeys.list("mail").processingList("sending"));
        }

        @JobHandler(queue = "q", list = "mail")
        void wrong(String one) {}
    }

    @Test
    void plainKeysAreNamedInOnePlace() {
        Apps.real()
                .withUserConfiguration(KeysTwice.class)
                .run(app -> assertThatThrownBy(() -> Apps.ready(app))
                        .hasMessageContainingAll("KeysTwice.wrong", "Name them in one place"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            outbox.enabled=on     | no primary transaction manager and no primary DataSource
            testkit.enabled=1     | holdfast.testkit.enabled must be true or false, but is '1'.
            worker.concurrency=0  | concurrency must be
            max-payload-size=2GB  | holdfast.max-payload-size must be from 1B to 64MB
            """)
    void aBadPropertyFailsTheStart(String property, String reason) {
        Apps.real()
                .withPropertyValues("holdfast." + property)
                .run(app -> assertThat(app).getFailure().hasStackTraceContaining(reason));
    }

    @Test
    void aDurationWithNoUnitIsNotTakenForMilliseconds() {
        Apps.real()
                .withPropertyValues("holdfast.worker.shutdown-grace=25", "holdfast.inbox.keep-for=30")
                .run(app -> {
                    HoldfastProperties properties = app.getBean(HoldfastProperties.class);
                    assertThat(properties.worker().shutdownGrace()).hasSeconds(25);
                    assertThat(properties.inbox().keepFor()).hasDays(30);
                });
    }

    static class ReturnsTooMuch {
        @JobHandler(queue = "q")
        String handle() {
            return "x".repeat(2 << 20);
        }
    }

    @Test
    void aHandlerWhoseResultCannotBeStoredIsNotRunAgain() {
        Apps.underKit().withBean(ReturnsTooMuch.class).run(app -> {
            Apps.ready(app);
            HoldfastKit kit = app.getBean(HoldfastKit.class);
            JobQueue<String> queue = kit.holdfast().queue("q", String.class);
            queue.enqueue("job");

            assertThat(kit.advance(Duration.ofHours(1))).hasSize(1);
            assertThat(queue.deadLetters().list(1).get(0).error()).contains("what it returned cannot be stored");
        });
    }

    static class Generic {
        @JobHandler(queue = "q")
        void wrong(List<String> texts) {}
    }

    @Test
    void aGenericPayloadDoesNotBypassTheApplicationsFormat() {
        CodecFactory classesOnly = Codec::json;
        Apps.real()
                .withBean(HoldfastCustomizer.class, () -> builder -> builder.codec(classesOnly))
                .withBean(Generic.class)
                .run(app -> assertThat(app)
                        .getFailure()
                        .hasMessageContainingAll(
                                "Generic.wrong", "java.util.List<java.lang.String>", "codecForGeneric"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"dashboard", "testkit"})
    void aFeatureWithoutItsLibraryFailsTheStart(String feature) {
        Apps.real()
                .withClassLoader(new FilteredClassLoader("dev.holdfast.dashboard", "dev.holdfast.testkit"))
                .withPropertyValues("holdfast." + feature + ".enabled=true")
                .run(app -> assertThat(app)
                        .getFailure()
                        .rootCause()
                        .hasMessageContaining("holdfast." + feature + ".enabled needs holdfast-"));
    }
}
