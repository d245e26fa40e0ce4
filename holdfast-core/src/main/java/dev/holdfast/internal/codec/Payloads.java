package dev.holdfast.internal.codec;

import static java.util.Objects.requireNonNull;

import dev.holdfast.Codec;
import dev.holdfast.codec.CodecFactory;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A client's rules for payloads: which codec a class gets, and how large the result may be. */
public final class Payloads {
    private final Map<Class<?>, Codec<?>> byType;
    private final CodecFactory factory;
    private final int maxBytes;

    public Payloads(Map<Class<?>, Codec<?>> byType, CodecFactory factory, int maxBytes) {
        this.byType = new HashMap<>(Map.of(String.class, Codec.string(), byte[].class, Codec.bytes()));
        this.byType.putAll(byType);
        this.factory = factory;
        this.maxBytes = maxBytes;
    }

    public <T> Codec<T> codecFor(Class<T> type) {
        @SuppressWarnings("unchecked") // The builder pairs each class with a codec of that class.
        Codec<T> known = (Codec<T>) byType.get(requireNonNull(type, "type"));
        return known != null ? known : factory.codecFor(type);
    }

    public Codec<?> codecForGeneric(Type type) {
        return requireNonNull(type, "type") instanceof Class<?> plain ? codecFor(plain) : factory.codecForGeneric(type);
    }

    public <T> byte[] encode(Codec<T> codec, T payload) {
        return encode("payload", codec, requireNonNull(payload, "A payload must not be null."));
    }

    /** Encodes a handler's result, with the codec of its class if it has been given none. */
    public <R> byte[] encodeResult(R result, @Nullable Codec<R> codec) {
        @SuppressWarnings("unchecked") // The codec is only given this very object.
        Class<R> type = (Class<R>) result.getClass();
        return encode("result", codec == null ? codecFor(type) : codec, result);
    }

    private <T> byte[] encode(String what, Codec<T> codec, T value) {
        byte[] bytes;
        try {
            bytes = requireNonNull(codec.encode(value), "The codec returned null.");
        } catch (Exception e) {
            throw new IllegalArgumentException("The " + what + " cannot be encoded. " + e.getMessage(), e);
        }
        if (bytes.length > maxBytes) {
            throw new IllegalArgumentException(
                    "The %s has %d bytes, but the limit is %d. Raise maxPayloadBytes, or store the data elsewhere."
                            .formatted(what, bytes.length, maxBytes));
        }
        return bytes;
    }

    /** Converts all the items of a bulk call, naming the one that is refused. */
    public static <T, R> List<R> convertAll(Iterable<? extends T> items, Function<T, R> convert) {
        List<R> converted = new ArrayList<>();
        for (T item : items) {
            try {
                converted.add(convert.apply(item));
            } catch (IllegalArgumentException e) {
                throw new IllegalArgumentException(
                        "Nothing was added, because of the item at index " + converted.size() + ". " + e.getMessage(),
                        e);
            }
        }
        return converted;
    }
}
