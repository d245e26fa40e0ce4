package dev.holdfast.internal.util;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.CodingErrorAction;
import org.jspecify.annotations.Nullable;

/** UTF-8 that never changes text silently. The conversions of {@link String} put a stand-in for what is malformed. */
public final class Utf8 {
    private Utf8() {}

    /** Encodes text, refusing half of a surrogate pair. */
    public static byte[] encode(String what, String text) {
        // The encoder's fast path needs an array.
        CharBuffer characters = CharBuffer.wrap(text.toCharArray());
        try {
            ByteBuffer encoded = UTF_8.newEncoder().encode(characters);
            byte[] bytes = new byte[encoded.remaining()];
            encoded.get(bytes);
            return bytes;
        } catch (CharacterCodingException e) {
            throw new IllegalArgumentException(
                    "%s has half of a surrogate pair at index %d, which UTF-8 cannot hold."
                            .formatted(what, characters.position()),
                    e);
        }
    }

    /** Decodes text, or returns null if the bytes are not UTF-8. */
    public static @Nullable String decode(byte[] bytes) {
        try {
            return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
        } catch (CharacterCodingException e) {
            return null;
        }
    }

    /** Returns the whole characters that fit in {@code maxBytes}, with a stand-in for any that are malformed. */
    public static String truncate(String text, int maxBytes) {
        ByteBuffer bytes = ByteBuffer.allocate(maxBytes);
        UTF_8.newEncoder().onMalformedInput(CodingErrorAction.REPLACE).encode(CharBuffer.wrap(text), bytes, true);
        return UTF_8.decode(bytes.flip()).toString();
    }
}
