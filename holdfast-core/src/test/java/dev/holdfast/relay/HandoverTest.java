package dev.holdfast.relay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.holdfast.Claim;
import dev.holdfast.Holdfast;
import dev.holdfast.JobOptions;
import dev.holdfast.JobQueue;
import dev.holdfast.QueueOptions;
import dev.holdfast.Topic;
import dev.holdfast.TopicOptions;
import dev.holdfast.support.Partitions;
import dev.holdfast.support.TestRedis;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class HandoverTest {
    private static final String MARKERS = "holdfast:{jobs}:markers";

    @RegisterExtension
    final TestRedis redis = new TestRedis();

    private Handover handover;
    private JobQueue<String> queue;

    record Point(int x, int y) {}

    @BeforeEach
    void connect() {
        handover = redis.holdfast().handover();
        queue = redis.holdfast().queue("jobs", String.class);
    }

    @Test
    void aJobIsNotAddedAgainWhileItsMarkerStandsEvenIfItHasFinished() {
        Map<String, Parcel> parcels = parcels("a", 3);
        assertThat(handover.reserve(parcels).send().join()).isEmpty();
        queue.claim(3, Duration.ZERO).forEach(Claim::complete);

        move(handover, parcels("a", 4));

        assertThat(queue.stats().enqueued()).isEqualTo(4);
        assertThat(redis.commands().exists(MARKERS)).isZero();
    }

    @Test
    void aRelayThatWakesAfterAnotherHasMovedItsParcelsAddsNothing() {
        Shipment frozen = handover.reserve(parcels("a", 2));
        move(handover, parcels("a", 2));
        // A third relay, which reserves too late and will find that its locks are gone, does not let the first one in.
        handover.reserve(parcels("a", 2));

        assertThat(frozen.send().join()).containsOnlyKeys("a0", "a1");
        assertThat(queue.stats().enqueued()).isEqualTo(2);
    }

    @Test
    void aMarkedJobFindsItsMarkerFromAnyClientAfterPartitionsAreAdded() {
        queue.configure(QueueOptions.defaults().partitions(3));
        Map<String, Parcel> parcels = parcels("a", 3_500);
        assertThat(handover.reserve(parcels).send().join()).isEmpty();
        queue.configure(QueueOptions.defaults().partitions(5));

        move(redis.connect(builder -> builder).handover(), parcels);

        assertThat(queue.stats().enqueued()).isEqualTo(3_500);
        assertThat(Partitions.recordKeys(redis.server())).hasSize(3);
        assertThat(redis.commands().keys("*markers")).isEmpty();
    }

    @Test
    void aSweepDropsOnlyItsOwnStoresMarkersWhoseParcelsAreGone() {
        handover.reserve(parcels("a", 2)).send().join();
        handover.reserve(parcels("b", 1)).send().join();

        handover.sweep("queue jobs", "a", standing -> {
            assertThat(standing).containsExactlyInAnyOrder("a0", "a1");
            return Set.of("a0");
        });

        assertThat(redis.commands().hkeys(MARKERS)).containsExactlyInAnyOrder("a1", "b0");
    }

    @Test
    void anEntryIsPublishedOnceInItsTopicsKeyAndLayout() {
        String key = "odd key+%\n{é}";
        Topic<Point> topic = redis.holdfast()
                .topic(
                        "my points",
                        Point.class,
                        TopicOptions.defaults().key(key).layout(TopicOptions.Layout.FIELDS));
        Map<String, Parcel> parcels = Map.of("a", stored(handover.pack(topic, new Point(1, 2))));

        handover.reserve(parcels).send().join();
        move(redis.connect(builder -> builder).handover(), parcels);

        assertThat(redis.server().call("XLEN", key)).containsExactly("1");
        assertThat(redis.server().call("XRANGE", key, "-", "+")).endsWith("x", "1", "y", "2");
    }

    @Test
    void aDestinationThatFailsDoesNotStopTheOthers() {
        JobQueue<String> broken = redis.holdfast().queue("broken", String.class);
        redis.commands().set("holdfast:{broken}:jobs", "text");
        Map<String, Parcel> parcels = parcels("a", 2);
        parcels.put("b", handover.pack(broken, "job", JobOptions.defaults()));

        assertThat(handover.reserve(parcels).send().join())
                .containsOnlyKeys("b")
                .allSatisfy((marker, failure) -> assertThat(failure).hasMessageContaining("wrong type"));
        assertThat(queue.stats().ready()).isEqualTo(2);
        redis.commands().del("holdfast:{broken}:jobs");
    }

    @Test
    void badParcelsAreRefusedWithTheCause() {
        byte[] bytes = handover.pack(queue, "job", JobOptions.defaults()).bytes();
        Holdfast other = redis.connect(builder -> builder.namespace("other"));

        assertThatIllegalArgumentException()
                .isThrownBy(() -> other.handover().pack(queue, "job", JobOptions.defaults()))
                .withMessageContaining("another Holdfast");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Parcel.read("jobs", bytes))
                .withMessageContaining("neither a queue nor a topic");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Parcel.read("queue ", bytes))
                .withMessageContaining("queue name");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Parcel.read("topic jobs jobs", bytes))
                .withMessageContaining("packed for a queue");
        bytes[bytes.length - 1]++;
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Parcel.read("queue jobs", bytes))
                .withMessageContaining("damaged");
        bytes[0] = 2;
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Parcel.read("queue jobs", bytes))
                .withMessageContaining("format 2");
    }

    private Map<String, Parcel> parcels(String prefix, int count) {
        Map<String, Parcel> parcels = new LinkedHashMap<>();
        for (int i = 0; i < count; i++) {
            parcels.put(prefix + i, stored(handover.pack(queue, "job " + i, JobOptions.defaults())));
        }
        return parcels;
    }

    private static Parcel stored(Parcel parcel) {
        return Parcel.read(parcel.destination(), parcel.bytes());
    }

    private static void move(Handover relay, Map<String, Parcel> parcels) {
        Shipment shipment = relay.reserve(parcels);
        assertThat(shipment.send().join()).isEmpty();
        shipment.release().join();
    }
}
