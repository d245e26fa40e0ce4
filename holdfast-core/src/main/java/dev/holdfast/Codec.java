package dev.holdfast;

import dev.holdfast.codec.TypeRef;
import dev.holdfast.codec.UnknownKindException;
import dev.holdfast.internal.codec.BytesCodec;
import dev.holdfast.internal.codec.JsonCodecs;
import dev.holdfast.internal.codec.TextCodec;

/**
 * Turns payloads into bytes and back. An implementation must be safe for concurrent use.
 *
 * @param <T> the type of the payloads
 */
public interface Codec<T> {

    /** Returns the codec that stores text as UTF-8. It refuses what is not well formed rather than alter it. */
    static Codec<String> string() {
        return TextCodec.INSTANCE;
    }

    /** Returns the codec that stores bytes as they are. */
    static Codec<byte[]> bytes() {
        return BytesCodec.INSTANCE;
    }

    /**
     * Returns a JSON codec. It handles records, {@code java.time} and sealed types, and ignores fields that it does not
     * know. Each kind of a sealed type is stored under its simple name, or under its {@code @JsonTypeName}. It
     * refuses to encode a value that would not be decoded as an equal one, and its errors never quote a value.
     */
    static <T> Codec<T> json(Class<T> type) {
        return JsonCodecs.standard().codec(type);
    }

    /** As {@link #json(Class)}, for a generic type such as {@code new TypeRef<List<Email>>() {}}. */
    static <T> Codec<T> json(TypeRef<T> type) {
        return JsonCodecs.standard().codec(type.type());
    }

    /** Encodes a payload. If it throws, the enqueue is refused. */
    byte[] encode(T payload) throws Exception;

    /**
     * Decodes a payload.
     *
     * @throws UnknownKindException if another version of the program could read it; the job then waits for one
     * @throws RetryAfter if decoding may work later
     * @throws Exception anything else means that the payload is corrupt, and the job goes to the dead letters. The
     *     job's error has its class and stack, but not its message, which might quote the payload. To give a reason,
     *     throw a {@link PermanentFailure}
     */
    T decode(byte[] bytes) throws Exception;
}
