package dev.holdfast.contract;

import static dev.holdfast.support.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.PlainKeys;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;

class ProcessingListContractTest extends PlainListContractTest {
    private static final String PROCESSING = "{tasks}:processing";

    @Override
    PlainKeys keys() {
        // With adoption at its most eager, mistaking a running item for a left one would show as a repeat.
        return PlainKeys.list("tasks").processingList(PROCESSING).adoptAfter(Duration.ZERO);
    }

    @AfterEach
    void nothingIsLeftInTheProcessingList() {
        eventually()
                .untilAsserted(() ->
                        assertThat(redis.routedCommands().llen(PROCESSING)).isZero());
    }
}
