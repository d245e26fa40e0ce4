package dev.holdfast.quickstart;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.testkit.HoldfastKit;
import dev.holdfast.testkit.JobRun;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;

@SpringBootTest(properties = "holdfast.testkit.enabled=true")
class MailApplicationTest {
    @Autowired
    HoldfastKit kit;

    @Test
    void theWelcomeIsSentAtTheSecondAttempt() {
        assertThat(kit.advance(Duration.ofMinutes(1)))
                .map(JobRun::outcome)
                .containsExactly(JobRun.Outcome.RETRYING, JobRun.Outcome.COMPLETED);
    }
}
