package dev.holdfast.system.fault;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.system.rig.Run;
import dev.holdfast.system.rig.Tally.Repeat;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** A fault must explain no more than it can have caused. Each here strikes at second 10, and is over at second 20. */
class IncidentTest {
    private static final int VICTIM = 0;
    private static final int OTHER = 1;

    @Test
    void lostWorkerExplainsOnlyItsOwnUnacknowledgedRuns() {
        Incident kill = incident(new AllowedRepeats.LostOwner(VICTIM));

        assertThat(kill.explains(new Repeat(started(VICTIM, 9), started(OTHER, 30))))
                .isTrue();
        assertThat(kill.explains(new Repeat(started(OTHER, 9), started(OTHER, 30))))
                .isFalse();
        assertThat(kill.explains(new Repeat(acknowledged(VICTIM, 9), started(OTHER, 30))))
                .isFalse();
    }

    @Test
    void failoverExplainsNoCompletionThatTheReplicaHad() {
        Incident failover = incident(new AllowedRepeats.Failover(Instant.ofEpochSecond(8)));

        assertThat(failover.explains(new Repeat(acknowledged(OTHER, 9), started(OTHER, 15))))
                .isTrue();
        assertThat(failover.explains(new Repeat(acknowledged(OTHER, 7), started(OTHER, 15))))
                .isFalse();
    }

    @Test
    void faultExplainsNothingThatCameWhollyBeforeOrAfterIt() {
        Incident freeze = incident(new AllowedRepeats.LostOwner(VICTIM));

        assertThat(freeze.explains(new Repeat(started(VICTIM, 1), started(OTHER, 9))))
                .isFalse();
        assertThat(freeze.explains(new Repeat(started(VICTIM, 21), started(OTHER, 30))))
                .isFalse();
    }

    @Test
    void faultExplainsNoTwoRunsUnderOneFence() {
        Incident freeze = incident(new AllowedRepeats.LostOwner(VICTIM));

        assertThat(freeze.explains(new Repeat(started(VICTIM, 15), started(OTHER, 15))))
                .isFalse();
    }

    private static Incident incident(AllowedRepeats excuse) {
        return new Incident(new Injection(Instant.ofEpochSecond(10), excuse), List.of(), 0, Instant.ofEpochSecond(20));
    }

    /** The second is also the fence. */
    private static Run started(int worker, int second) {
        return new Run(
                worker, 0, second, Instant.ofEpochSecond(second), Optional.empty(), Optional.empty(), Optional.empty());
    }

    private static Run acknowledged(int worker, int second) {
        Instant at = Instant.ofEpochSecond(second);
        return new Run(worker, 0, second, at, Optional.of(at), Optional.empty(), Optional.of(at));
    }
}
