package dev.holdfast.internal.queue;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.holdfast.HoldfastException;
import dev.holdfast.PlainKeys;
import dev.holdfast.internal.redis.SlotMap;
import dev.holdfast.internal.redis.Slots;
import dev.holdfast.internal.util.Json;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The plain keys that one partition serves: all of them, or on a cluster those in its slot.
 *
 * @param keys the sources
 * @param split whether the queue has sorted sets in other partitions too, so that this one cannot pick by itself
 */
record Intake(PlainKeys plain, List<String> keys, boolean split) {

    static Optional<Intake> of(int partition, Settings settings, int homeSlot, SlotMap cluster) {
        return settings.options().from().flatMap(plain -> {
            List<String> here = plain.keys().stream()
                    .filter(key -> partition
                            == (cluster.isCluster() ? settings.layout().partitionIn(Slots.of(key), homeSlot) : 0))
                    .toList();
            return here.isEmpty()
                    ? Optional.empty()
                    : Optional.of(
                            new Intake(plain, here, here.size() < plain.keys().size()));
        });
    }

    /** One script must move an item from a list to its processing list, so on a cluster they must share a slot. */
    static void checkSlots(PlainKeys plain, SlotMap cluster) {
        if (cluster.isCluster()
                && plain instanceof PlainKeys.PlainList list
                && list.processingList().isPresent()) {
            String source = list.keys().get(0);
            String processing = list.processingList().get();
            if (Slots.of(source) != Slots.of(processing)) {
                throw new HoldfastException(
                        ("The processing list '%s' is in slot %d, but its source '%s' is in slot %d."
                                        + " On a cluster they must share one. Name it '{%s}:processing'.")
                                .formatted(
                                        processing,
                                        Slots.of(processing),
                                        source,
                                        Slots.of(source),
                                        Slots.tagLike(source)));
            }
        }
    }

    Optional<PlainKeys.PlainList> list() {
        return plain instanceof PlainKeys.PlainList list ? Optional.of(list) : Optional.empty();
    }

    /** Returns the keys that follow a script's own. */
    List<byte[]> scriptKeys() {
        return Stream.concat(keys.stream(), list().flatMap(PlainKeys.PlainList::processingList).stream())
                .map(key -> key.getBytes(UTF_8))
                .toList();
    }

    /** Returns the description that {@code plain.lua} takes. */
    Json forScript() {
        return StoredOptions.rulesOf(plain).put("sources", keys.size()).put("split", split);
    }
}
