package dev.holdfast.internal.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.holdfast.HoldfastException;
import dev.holdfast.OutcomeUnknownException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The elements of a reply, read in the order in which a script's header lists them. */
public final class Reply {
    private final List<?> items;
    private int position;

    Reply(List<?> items) {
        this.items = items;
    }

    /** Returns whether a script's named outcome, its first element, is this one. It reads nothing. */
    public boolean is(String outcome) {
        return !items.isEmpty() && items.get(0) instanceof byte[] first && outcome.equals(new String(first, UTF_8));
    }

    /**
     * Reads a script's outcome and returns this reply.
     *
     * @throws HoldfastException unless the outcome is OK
     */
    public Reply ok() {
        String outcome = text();
        return switch (outcome) {
            case "OK" -> this;
            case "WRONG_TYPE" -> throw new HoldfastException(wrongType());
            case "OTHER_FORMAT" ->
                throw new HoldfastException(
                        "The key '%s' is in stored format %s, but this version of Holdfast reads format %s. Upgrade it."
                                .formatted(text(), text(), text()));
            case "OVERTAKEN" -> throw new OutcomeUnknownException("Another relay has taken these items over.", null);
            default -> throw new HoldfastException("A script answered " + outcome + ", which was not expected.");
        };
    }

    /** Reads a key, its type and the type that it should have, and returns a message about them. */
    public String wrongType() {
        return wrongType(text(), text(), text());
    }

    public static String wrongType(String key, String actual, String expected) {
        return "The key '%s' has the wrong type: it is a %s, not a %s. Rename or delete it, or use another name."
                .formatted(key, actual, expected);
    }

    public boolean hasNext() {
        return position < items.size();
    }

    public boolean isArrayNext() {
        return items.get(position) instanceof List;
    }

    public int size() {
        return items.size();
    }

    public byte @Nullable [] bytesOrNull() {
        Object item = items.get(position++);
        // Lettuce has decoded a status, such as the reply to TYPE.
        return item instanceof String status ? status.getBytes(UTF_8) : (byte[]) item;
    }

    public byte[] bytes() {
        return requireNonNull(bytesOrNull(), "an element of Redis' reply");
    }

    public @Nullable String textOrNull() {
        byte[] bytes = bytesOrNull();
        return bytes == null ? null : new String(bytes, UTF_8);
    }

    public String text() {
        return new String(bytes(), UTF_8);
    }

    /** Reads an integer, or its digits. */
    public long number() {
        if (items.get(position) instanceof Long number) {
            position++;
            return number;
        }
        return Long.parseLong(text());
    }

    public boolean flag() {
        return number() != 0;
    }

    /** Reads a wait in milliseconds, where -1 is "no reason to come back". */
    public Optional<Duration> waitTime() {
        long millis = number();
        return millis < 0 ? Optional.empty() : Optional.of(Duration.ofMillis(millis));
    }

    public Reply array() {
        return new Reply(items.get(position++) instanceof List<?> nested ? nested : List.of());
    }

    /** Reads all that remains, by calling {@code reader} until nothing is left. */
    public <T> List<T> rest(Function<Reply, T> reader) {
        List<T> values = new ArrayList<>();
        while (hasNext()) {
            values.add(reader.apply(this));
        }
        return values;
    }

    /** Reads all that remains as names, each followed by a value. */
    public <T> Map<String, T> pairs(Function<Reply, T> reader) {
        Map<String, T> values = new LinkedHashMap<>();
        while (hasNext()) {
            values.put(text(), reader.apply(this));
        }
        return values;
    }
}
