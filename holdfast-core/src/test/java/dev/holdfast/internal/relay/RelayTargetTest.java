package dev.holdfast.internal.relay;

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
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class RelayTargetTest {
    private static final String MARKERS = "holdfast:{jobs}:markers";

    @RegisterExtension
    final TestRedis redis = new TestRedis();

    private RelayTarget handover;
    private JobQueue<String> queue;

    record Point(int x, int y) {}

    @BeforeEach
    void connect() {
        handover = RelayTarget.of(redis.holdfast());
        queue = redis.holdfast().queue("jobs", String.class);
    }

    @Test
    void aJobIsNotAddedAgainWhileItsMarkerStandsEvenIfItHasFinished() {
        Map<String, EncodedItem> parcels = parcels("a", 3);
        assertThat(handover.reserve(parcels).send().join()).isEmpty();
        queue.claim(3, Duration.ZERO).forEach(Claim::complete);

        move(handover, parcels("a", 4));

        assertThat(queue.stats().enqueued()).isEqualTo(4);
        assertThat(redis.commands().exists(MARKERS)).isZero();
    }

    @Test
    void aRelayThatWakesAfterAnotherHasMovedItsParcelsAddsNothing() {
        RelayBatch frozen = handover.reserve(parcels("a", 2));
        move(handover, parcels("a", 2));
        // A third relay, which reserves too late and will find that its locks are gone, does not let the first one in.
        handover.reserve(parcels("a", 2));

        assertThat(frozen.send().join()).containsOnlyKeys("a0", "a1");
        assertThat(queue.stats().enqueued()).isEqualTo(2);
    }

    @Test
    void shipmentsThatOverlapInAnyWayActAsIfEachMarkerWereKeptByItself() {
        record Reserved(RelayBatch shipment, Set<String> all, Set<String> notYetAdded) {}
        Random random = new Random(7);
        Map<String, RelayBatch> holders = new HashMap<>();
        Set<String> added = new HashSet<>();
        List<Reserved> unsent = new ArrayList<>();
        List<Reserved> sent = new ArrayList<>();
        long enqueued = 0;
        for (int step = 0; step < 600; step++) {
            int action = random.nextInt(3);
            if (action == 0) {
                Map<String, EncodedItem> parcels = someParcels(random);
                RelayBatch shipment = handover.reserve(parcels);
                Set<String> notYetAdded = new HashSet<>(parcels.keySet());
                notYetAdded.removeAll(added);
                notYetAdded.forEach(marker -> holders.put(marker, shipment));
                unsent.add(new Reserved(shipment, parcels.keySet(), notYetAdded));
            } else if (action == 1 && !unsent.isEmpty()) {
                Reserved next = unsent.remove(random.nextInt(unsent.size()));
                if (next.notYetAdded().stream()
                        .allMatch(marker -> next.shipment().equals(holders.get(marker)))) {
                    added.addAll(next.notYetAdded());
                    enqueued += next.notYetAdded().size();
                    next.notYetAdded().clear();
                }
                assertThat(next.shipment().send().join().keySet()).isEqualTo(next.notYetAdded());
                sent.add(next);
            } else if (!sent.isEmpty()) {
                Reserved next = sent.remove(random.nextInt(sent.size()));
                next.shipment().release().join();
                next.all().removeAll(next.notYetAdded());
                added.removeAll(next.all());
                holders.keySet().removeAll(next.all());
            }
        }
        assertThat(queue.stats().enqueued()).isEqualTo(enqueued).isPositive();

        Set<String> standing = new HashSet<>();
        handover.sweep("queue jobs", "", markers -> {
            standing.addAll(markers);
            return markers;
        });
        assertThat(standing).isEqualTo(holders.keySet());
        assertThat(redis.commands().exists(MARKERS)).isZero();
    }

    @Test
    void aMarkerThatCannotBeStoredIsRefused() {
        EncodedItem parcel = handover.pack(queue, "job", JobOptions.defaults());

        assertThat(List.of("", "a b", "a\n", "é"))
                .allSatisfy(marker -> assertThatIllegalArgumentException()
                        .isThrownBy(() -> handover.reserve(Map.of(marker, parcel)))
                        .withMessageContaining("printable ASCII"));
    }

    @Test
    void aMarkedJobFindsItsMarkerFromAnyClientAfterPartitionsAreAdded() {
        queue.configure(QueueOptions.defaults().partitions(3));
        Map<String, EncodedItem> parcels = parcels("a", 3_500);
        assertThat(handover.reserve(parcels).send().join()).isEmpty();
        queue.configure(QueueOptions.defaults().partitions(5));

        move(RelayTarget.of(redis.connect(builder -> builder)), parcels);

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

        assertThat(redis.commands().hvals(MARKERS)).containsExactlyInAnyOrder("a1 \n", "b0 \n");
    }

    @Test
    void anEntryIsPublishedOnceInItsTopicsKeyAndLayout() {
        String key = "odd key+%\n{é}";
        Topic<Point> topic = redis.holdfast()
                .topic(
                        "my points",
                        Point.class,
                        TopicOptions.defaults().key(key).layout(TopicOptions.Layout.FIELDS));
        Map<String, EncodedItem> parcels = Map.of("a", stored(handover.pack(topic, new Point(1, 2))));

        handover.reserve(parcels).send().join();
        move(RelayTarget.of(redis.connect(builder -> builder)), parcels);

        assertThat(redis.server().call("XLEN", key)).containsExactly("1");
        assertThat(redis.server().call("XRANGE", key, "-", "+")).endsWith("x", "1", "y", "2");
    }

    @Test
    void aDestinationThatFailsDoesNotStopTheOthers() {
        JobQueue<String> broken = redis.holdfast().queue("broken", String.class);
        redis.commands().set("holdfast:{broken}:jobs", "text");
        Map<String, EncodedItem> parcels = parcels("a", 2);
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
                .isThrownBy(() -> RelayTarget.of(other).pack(queue, "job", JobOptions.defaults()))
                .withMessageContaining("another Holdfast");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> EncodedItem.read("jobs", bytes))
                .withMessageContaining("neither a queue nor a topic");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> EncodedItem.read("queue ", bytes))
                .withMessageContaining("queue name");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> EncodedItem.read("topic jobs jobs", bytes))
                .withMessageContaining("packed for a queue");
        bytes[bytes.length - 1]++;
        assertThatIllegalArgumentException()
                .isThrownBy(() -> EncodedItem.read("queue jobs", bytes))
                .withMessageContaining("damaged");
        bytes[0] = 2;
        assertThatIllegalArgumentException()
                .isThrownBy(() -> EncodedItem.read("queue jobs", bytes))
                .withMessageContaining("format 2");
    }

    private Map<String, EncodedItem> parcels(String prefix, int count) {
        Map<String, EncodedItem> parcels = new LinkedHashMap<>();
        for (int i = 0; i < count; i++) {
            parcels.put(prefix + i, stored(handover.pack(queue, "job " + i, JobOptions.defaults())));
        }
        return parcels;
    }

    /** Returns a few neighbours in any order, with markers that start or end with one another, and hold Lua's magic. */
    private Map<String, EncodedItem> someParcels(Random random) {
        List<String> markers = new ArrayList<>();
        int first = random.nextInt(30);
        for (int i = random.nextInt(5); i >= 0; i--) {
            markers.add(List.of("", "%", "a", "B").get(random.nextInt(4)) + (first + i));
        }
        Collections.shuffle(markers, random);
        Map<String, EncodedItem> parcels = new LinkedHashMap<>();
        markers.forEach(marker -> parcels.put(marker, handover.pack(queue, marker, JobOptions.defaults())));
        return parcels;
    }

    private static EncodedItem stored(EncodedItem parcel) {
        return EncodedItem.read(parcel.destination(), parcel.bytes());
    }

    private static void move(RelayTarget relay, Map<String, EncodedItem> parcels) {
        RelayBatch shipment = relay.reserve(parcels);
        assertThat(shipment.send().join()).isEmpty();
        shipment.release().join();
    }
}
