package dev.holdfast.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.holdfast.Batch;
import dev.holdfast.Job;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.context.FilteredClassLoader;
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
                arguments(NoInbox.class, "holdfast.inbox.enabled"),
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

    @ParameterizedTest
    @ValueSource(strings = {"outbox", "inbox", "dashboard", "testkit"})
    void aFeatureWithoutItsLibraryFailsTheStart(String feature) {
        Apps.real()
                .withClassLoader(
                        new FilteredClassLoader("dev.holdfast.jdbc", "dev.holdfast.dashboard", "dev.holdfast.testkit"))
                .withPropertyValues("holdfast." + feature + ".enabled=true")
                .run(app -> assertThat(app)
                        .getFailure()
                        .rootCause()
                        .hasMessageContaining("holdfast." + feature + ".enabled needs holdfast-"));
    }
}
