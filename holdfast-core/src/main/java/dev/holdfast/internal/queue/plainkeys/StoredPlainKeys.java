package dev.holdfast.internal.queue.plainkeys;

import static java.util.Objects.requireNonNull;

import dev.holdfast.PlainKeys;
import dev.holdfast.internal.util.Json;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Plain keys and their scores, as Redis and the scripts hold them. */
public final class StoredPlainKeys {
    private StoredPlainKeys() {}

    /** Parses a score as Redis prints it. */
    public static double parseScore(String text) {
        return Double.parseDouble(text.replace("inf", "Infinity"));
    }

    public static String write(PlainKeys keys) {
        return rulesOf(keys).put("keys", keys.keys()).toString();
    }

    /** Returns all about plain keys but their names. */
    static Json rulesOf(PlainKeys keys) {
        Json json = new Json();
        if (keys instanceof PlainKeys.PlainList list) {
            if (list.adoptAfter().isPresent() && list.processingList().isEmpty()) {
                throw new IllegalArgumentException("adoptAfter needs a processingList to adopt from. Set one.");
            }
            return json.put("type", "list")
                    .put("popFrom", list.popFrom())
                    .put("processing", list.processingList())
                    .put("adoptAfter", list.adoptAfter());
        }
        PlainKeys.SortedSets sets = (PlainKeys.SortedSets) keys;
        return json.put("type", "zset")
                .put("highestFirst", sets.isHighestFirst())
                .put("pick", sets.pick())
                .put("dueNanos", sets.dueAt().map(unit -> unit.toNanos(1)));
    }

    public static PlainKeys read(Json json) {
        List<String> keys = json.texts("keys");
        if ("list".equals(json.text("type"))) {
            PlainKeys.PlainList list =
                    PlainKeys.list(keys.get(0)).popFrom(PlainKeys.End.valueOf(requireNonNull(json.text("popFrom"))));
            String processing = json.text("processing");
            list = processing == null ? list : list.processingList(processing);
            return json.has("adoptAfter") ? list.adoptAfter(Duration.ofMillis(json.number("adoptAfter", 0))) : list;
        }
        PlainKeys.SortedSets sets = PlainKeys.sortedSets(keys.toArray(String[]::new))
                .highestFirst(json.has("highestFirst"))
                .pick(PlainKeys.Pick.valueOf(requireNonNull(json.text("pick"))));
        return Stream.of(TimeUnit.values())
                .filter(unit -> unit.toNanos(1) == json.number("dueNanos", 0))
                .findFirst()
                .map(sets::dueAt)
                .orElse(sets);
    }
}
