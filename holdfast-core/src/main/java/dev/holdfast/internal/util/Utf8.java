package dev.holdfast.internal.util;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** UTF-8 that never changes text silently. The JDK's own conversions put a stand-in for what is malformed. */
public final class Utf8 {
    private Utf8() {}

    /** Encodes text, refusing half of a surrogate pair. */
    public static byte[] encode(String what, String text) {
        for (int i = 0; i < text.length(); i++) {
            if (Character.isSurrogate(text.charAt(i))) {
                if (Character.isBmpCodePoint(text.codePointAt(i))) {
                    throw new IllegalArgumentException(
                            "%s has half of a surrogate pair at index %d, which UTF-8 cannot hold.".formatted(what, i));
                }
                i++;
            }
        }
        return text.getBytes(UTF_8);
    }

    /** Decodes text, or returns null if the bytes are not UTF-8. */
    public static @Nullable String decode(byte[] bytes) {
        String text = new String(bytes, UTF_8);
        boolean exact = text.indexOf('\uFFFD') < 0 || Arrays.equals(text.getBytes(UTF_8), bytes);
        return exact ? text : null;
    }

    /** Returns the whole characters that fit in {@code maxBytes}, with a stand-in for any that are malformed. */
    public static String truncate(String text, int maxBytes) {
        byte[] bytes = text.substring(0, Math.min(text.length(), maxBytes + 1)).getBytes(UTF_8);
        int end = Math.min(bytes.length, maxBytes);
        while (end < bytes.length && (bytes[end] & 0xC0) == 0x80) {
            end--;
        }
        return new String(bytes, 0, end, UTF_8);
    }
}
