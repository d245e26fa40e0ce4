package dev.holdfast.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** The forms in which keys are stored. */
final class Keys {
    static final int COLUMN_BYTES = 255;
    static final String HASHED = "sha256:";

    private Keys() {}

    /** Returns the text itself if every database can hold it unchanged, and else a hash of it. */
    static String storable(String text) {
        boolean fits = text.getBytes(UTF_8).length <= COLUMN_BYTES
                && text.codePoints().noneMatch(point -> point == 0 || Character.getType(point) == Character.SURROGATE)
                && !text.startsWith(HASHED);
        return fits ? text : HASHED + HexFormat.of().formatHex(sha256(text));
    }

    /** Two order keys that share a hash are merely kept in one order. */
    static long orderHash(String destination, String orderKey) {
        return ByteBuffer.wrap(sha256(destination + "\n" + orderKey)).getLong();
    }

    /** Hashes the UTF-16 units, since an encoder would turn every lone surrogate into the same byte. */
    private static byte[] sha256(String text) {
        ByteBuffer units = ByteBuffer.allocate(text.length() * Character.BYTES);
        units.asCharBuffer().put(text);
        try {
            return MessageDigest.getInstance("SHA-256").digest(units.array());
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every Java platform has SHA-256.", e);
        }
    }
}
