package dev.holdfast.jdbc;

import org.jspecify.annotations.Nullable;

/**
 * A row of the outbox that a relay has locked.
 *
 * @param nonce tells it from a row that had the same id before the table was emptied or restored
 * @param size the length of its parcel
 * @param parcel null if it is too large to have been read with the batch
 */
@SuppressWarnings("ArrayRecordComponent") // Rows are never compared.
record Row(
        long id,
        long nonce,
        String destination,
        @Nullable Long orderHash,
        int failures,
        int size,
        byte @Nullable [] parcel) {
    /** A power of two, since an unsigned number takes a BigInteger in any other. */
    private static final int RADIX = 32;

    static String marker(String prefix, long id, long nonce) {
        return prefix + Long.toString(id, RADIX) + "." + Long.toUnsignedString(nonce, RADIX);
    }

    static long idIn(String marker, String prefix) {
        return Long.parseLong(marker, prefix.length(), marker.lastIndexOf('.'), RADIX);
    }
}
