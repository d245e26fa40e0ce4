package dev.holdfast.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.Holdfast;
import dev.holdfast.JobQueue;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.TestExecutionExceptionHandler;

@ExtendWith({HoldfastExtensionTest.ExpectedFailure.class, HoldfastExtension.class})
class HoldfastExtensionTest {

    /** Gets a test's failure after the kit's extension has. */
    static final class ExpectedFailure implements TestExecutionExceptionHandler {
        @Override
        public void handleTestExecutionException(ExtensionContext context, Throwable failure) {
            assertThat(failure).hasMessage("No mail was sent.");
            assertThat(failure.getSuppressed()).hasSize(1);
            assertThat(failure.getSuppressed()[0])
                    .hasMessageContaining("of 'mail' (attempt 1) failed")
                    .hasRootCauseMessage("The mail server is down.");
        }
    }

    @Test
    void aTestThatFailsShowsWhatItsHandlersThrew(HoldfastKit kit, Holdfast holdfast) {
        JobQueue<String> mail = holdfast.queue("mail", String.class);
        holdfast.worker()
                .handle(mail, job -> {
                    throw new IOException("The mail server is down.");
                })
                .start();
        mail.enqueue("x");

        kit.advance(Duration.ofSeconds(10));

        throw new AssertionError("No mail was sent.");
    }
}
