package dev.holdfast.internal.redis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.internal.redis.ReplicaQuorum.Demand;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class ReplicaQuorumTest {
    private final AtomicLong clock = new AtomicLong();
    private final ReplicaQuorum quorum = new ReplicaQuorum(clock::get, false);
    private final ReplicaQuorum underSentinel = new ReplicaQuorum(clock::get, true);

    @Test
    void aPrimaryThatNeverHadAReplicaWaitsForNone() {
        quorum.counted(0);

        assertThat(quorum.demand()).isEqualTo(Demand.NONE);
    }

    @Test
    void aSilentReplicaIsNeverGivenUpWhileItIsTheOnlyOneOnline() {
        quorum.counted(1);
        pass(Duration.ofHours(1));

        assertThat(quorum.accepts(quorum.demand(), 0)).isFalse();
    }

    @Test
    void theWaitForTheLastReplicaEndsTenSecondsAfterItWasDropped() {
        quorum.counted(1);
        pass(Duration.ofMinutes(1));
        quorum.counted(0);
        pass(Duration.ofMillis(9_800));
        quorum.counted(0);

        Demand last = quorum.demand();
        assertThat(last).isEqualTo(new Demand(1, Duration.ofMillis(200)));
        assertThat(quorum.accepts(last, 0)).isFalse();
        pass(last.limit());
        assertThat(quorum.accepts(last, 0)).isTrue();
        assertThat(quorum.demand()).isEqualTo(Demand.NONE);
    }

    @Test
    void aReplicaThatWasLeftOutGetsShortChancesUntilItAnswers() {
        quorum.counted(3);
        assertThat(quorum.accepts(quorum.demand(), 2)).isTrue();
        assertThat(quorum.demand()).isEqualTo(new Demand(2, Confirmation.WAIT));

        pass(Duration.ofSeconds(2));
        assertThat(quorum.demand()).isEqualTo(new Demand(3, Duration.ofMillis(250)));
        assertThat(quorum.accepts(quorum.demand(), 2)).isTrue();
        assertThat(quorum.demand().replicas()).isEqualTo(2);

        pass(Duration.ofSeconds(2));
        assertThat(quorum.accepts(quorum.demand(), 3)).isTrue();
        assertThat(quorum.demand()).isEqualTo(new Demand(3, Confirmation.WAIT));
    }

    @Test
    void aChanceThatIsTooShortForEveryReplicaIsFollowedByAFullWait() {
        quorum.counted(2);
        quorum.accepts(quorum.demand(), 1);
        pass(Duration.ofSeconds(2));

        assertThat(quorum.accepts(quorum.demand(), 0)).isFalse();

        assertThat(quorum.demand()).isEqualTo(new Demand(1, Confirmation.WAIT));
    }

    @Test
    void aWaitThatAskedForNoReplicaConfirmsNothingOnceOneIsKnown() {
        Demand early = quorum.demand();
        quorum.counted(1);

        assertThat(quorum.accepts(early, 0)).isFalse();
    }

    @Test
    void underSentinelAReplicaThatLeavesIsRequiredUntilAFailoverWouldHaveShown() {
        underSentinel.counted(2);
        underSentinel.counted(1);

        pass(Duration.ofMillis(1_500));
        assertThat(underSentinel.accepts(underSentinel.demand(), 1)).isFalse();
        Demand last = underSentinel.demand();
        pass(last.limit());
        assertThat(underSentinel.accepts(last, 1)).isTrue();
        assertThat(underSentinel.demand()).isEqualTo(new Demand(1, Confirmation.WAIT));
    }

    @Test
    void underSentinelSoIsOneThatFallsSilentAndOnlyOnce() {
        underSentinel.counted(2);
        for (boolean accepted : new boolean[] {false, true}) {
            Demand demand = underSentinel.demand();
            pass(demand.limit());
            assertThat(underSentinel.accepts(demand, 1)).isEqualTo(accepted);
        }

        underSentinel.counted(1);

        assertThat(underSentinel.accepts(underSentinel.demand(), 1)).isTrue();
    }

    private void pass(Duration time) {
        clock.addAndGet(time.toNanos());
    }
}
