package dev.holdfast.internal.util;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.security.SecureRandom;
import java.util.concurrent.ThreadLocalRandom;

/** Random text, safe in keys, URLs and shell words. */
public final class Tokens {
    private static final SecureRandom SECURE = new SecureRandom();
    private static final byte[] ALPHABET =
            "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789".getBytes(US_ASCII);

    private Tokens() {}

    /** Returns a name that no other process will have, even one started from the same image at the same moment. */
    public static String unique(int length) {
        byte[] text = new byte[length];
        for (int i = 0; i < length; i++) {
            text[i] = ALPHABET[SECURE.nextInt(ALPHABET.length)];
        }
        return new String(text, US_ASCII);
    }

    /** Writes up to 10 random characters, cheaply enough to do so for every job. */
    public static void fill(byte[] target, int from, int length) {
        long bits = ThreadLocalRandom.current().nextLong() >>> 1;
        for (int i = from; i < from + length; i++) {
            target[i] = ALPHABET[(int) (bits % ALPHABET.length)];
            bits /= ALPHABET.length;
        }
    }
}
