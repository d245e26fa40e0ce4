package dev.holdfast.contract;

import static dev.holdfast.support.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.PlainKeys;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;

class ProcessingListContractTest extends PlainListContractTest {

    @Override
    PlainKeys keys() {
        // With adoption at its most eager, mistaking a running item for a left one would show as a repeat.
        return PlainKeys.list("tasks").processingList("tasks:processing").adoptAfter(Duration.ZERO);
    }

    @AfterEach
    void nothingIsLeftInTheProcessingList() {
        eventually()
                .untilAsserted(() ->
                        assertThat(redis.commands().llen("tasks:processing")).isZero());
    }
}
