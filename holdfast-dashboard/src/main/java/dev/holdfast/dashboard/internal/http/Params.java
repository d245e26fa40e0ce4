package dev.holdfast.dashboard.internal.http;

import dev.holdfast.admin.Snapshot;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/** The parameters of a request. An empty one counts as missing. */
public record Params(Map<String, String> all) {

    public Optional<String> text(String name) {
        return Optional.ofNullable(all.get(name)).filter(value -> !value.isEmpty());
    }

    public String required(String name) {
        return text(name).orElseThrow(() -> Refusal.badRequest("The parameter '" + name + "' is missing."));
    }

    /** Returns what was typed into the search box, without the spaces that come with pasting. */
    public String search() {
        return text("q").orElse("").strip();
    }

    /** An empty one is refused, since to do without would take newer jobs than were meant. */
    public Optional<Snapshot> snapshot() {
        return Optional.ofNullable(all.get("snapshot")).map(text -> Refusal.ifIllegal(() -> Snapshot.parse(text)));
    }

    public OptionalInt number(String name, int least) {
        Optional<String> text = text(name);
        if (text.isEmpty()) {
            return OptionalInt.empty();
        }
        if (!text.get().matches("\\d{1,9}") || Integer.parseInt(text.get()) < least) {
            throw Refusal.badRequest("'%s' must be a whole number from %s to 999999999.".formatted(name, least));
        }
        return OptionalInt.of(Integer.parseInt(text.get()));
    }
}
