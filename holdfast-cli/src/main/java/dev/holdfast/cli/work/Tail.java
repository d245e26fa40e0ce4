package dev.holdfast.cli.work;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Arrays;

/** The last bytes of a stream. */
final class Tail {
    /** Only the first 8 KiB of a cause are stored, and the exit status must fit too. */
    private static final int CAPACITY = 7 * 1024;

    private byte[] bytes = new byte[0];
    private boolean cut;

    synchronized void append(byte[] more) {
        byte[] all = ByteBuffer.allocate(bytes.length + more.length)
                .put(bytes)
                .put(more)
                .array();
        cut |= all.length > CAPACITY;
        bytes = Arrays.copyOfRange(all, Math.max(0, all.length - CAPACITY), all.length);
    }

    /** Returns the bytes as text. What is not UTF-8 becomes a question mark, which unlike U+FFFD takes no more room. */
    synchronized String text() {
        String text = new String(bytes, UTF_8).replace('\ufffd', '?').strip();
        return cut ? "..." + text : text;
    }
}
