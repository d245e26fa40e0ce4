package dev.holdfast.cli.produce;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.holdfast.cli.format.Numbers;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads payloads from the lines of a stream, holding no more than one line. It drops a byte order mark, line ends and
 * blank lines, and turns UTF-16 into UTF-8. All other bytes are kept as they are.
 */
final class LineReader {
    private static final int END = -1;
    private static final Pattern EVERY_OTHER_BYTE_ZERO = Pattern.compile("\0?([^\0]\0){2}");

    private final InputStream in;
    private final int maxBytes;
    private final Runnable beforeWaiting;
    private final Consumer<String> warnings;

    private final byte[] buffer = new byte[64 * 1024];
    private int position;
    private int limit;
    private boolean ended;

    private Encoding encoding = Encoding.BYTES;
    private byte[] line = new byte[256];
    private int length;
    private long number;

    /**
     * Creates a reader.
     *
     * @param beforeWaiting runs whenever the stream has nothing to give at once
     * @param warnings hears of input that is taken as it is, but is probably not what was meant
     */
    LineReader(InputStream in, int maxBytes, Runnable beforeWaiting, Consumer<String> warnings) {
        this.in = in;
        this.maxBytes = maxBytes;
        this.beforeWaiting = beforeWaiting;
        this.warnings = warnings;
    }

    /** Returns the number of the line that was read last, or that could not be read. Blank lines count. */
    long number() {
        return number;
    }

    /** Returns the next payload, or null at the end. */
    byte @Nullable [] next() throws IOException {
        while (!ended || position < limit) {
            if (++number == 1) {
                skipByteOrderMark();
            }
            readLine();
            byte[] payload = withoutCarriageReturn(encoding.toPayload(line, length));
            if (payload.length > maxBytes) {
                throw tooLong();
            }
            if (number == 1) {
                warnOfUnknownForm(payload);
            }
            if (!isBlank(payload)) {
                return payload;
            }
        }
        return null;
    }

    private void skipByteOrderMark() throws IOException {
        for (Encoding candidate : Encoding.values()) {
            byte[] mark = candidate.mark();
            if (startsWith(mark)) {
                encoding = candidate;
                position = mark.length;
                return;
            }
        }
    }

    /** Reads only as far as it must to decide, since a pipe's first line may be shorter than the mark. */
    private boolean startsWith(byte[] mark) throws IOException {
        for (int i = 0; i < mark.length; i++) {
            if (!fill(i + 1) || buffer[i] != mark[i]) {
                return false;
            }
        }
        return true;
    }

    private void readLine() throws IOException {
        int width = encoding.width();
        length = 0;
        while (fill(width)) {
            if (encoding.isLineFeed(buffer, position)) {
                position += width;
                return;
            }
            take(width);
        }
        take(limit - position); // Half a character, which the decoder will refuse.
    }

    private void take(int count) throws IOException {
        // Each unit becomes at least one byte of the payload, and one more unit may be a carriage return.
        if (length + count > (maxBytes + 1L) * encoding.width()) {
            throw tooLong();
        }
        if (length + count > line.length) {
            line = Arrays.copyOf(line, line.length * 2);
        }
        for (int i = 0; i < count; i++) {
            line[length++] = buffer[position++];
        }
    }

    /** Returns whether {@code count} bytes are at hand, waiting for them unless the stream ends. */
    private boolean fill(int count) throws IOException {
        while (limit - position < count && !ended) {
            System.arraycopy(buffer, position, buffer, 0, limit - position);
            limit -= position;
            position = 0;
            if (in.available() == 0) {
                beforeWaiting.run();
            }
            int read = in.read(buffer, limit, buffer.length - limit);
            ended = read == END;
            limit += Math.max(read, 0);
        }
        return limit - position >= count;
    }

    private void warnOfUnknownForm(byte[] payload) {
        String bytes = new String(payload, ISO_8859_1);
        if (EVERY_OTHER_BYTE_ZERO.matcher(bytes).lookingAt()) {
            warnings.accept("Line 1 looks like UTF-16 with no byte order mark, and is taken byte for byte."
                    + " If it is text, save the file as UTF-8.");
        } else if (bytes.contains("\r")) {
            warnings.accept("Line 1 holds a carriage return, which is kept: only LF and CRLF end a line."
                    + " If it was meant to end one, save the file with LF.");
        }
    }

    private IOException tooLong() {
        return new IOException("it is over the limit of %s bytes for a payload, which --max-payload-bytes can raise"
                .formatted(Numbers.grouped(maxBytes)));
    }

    private static byte[] withoutCarriageReturn(byte[] bytes) {
        return bytes.length > 0 && bytes[bytes.length - 1] == '\r' ? Arrays.copyOf(bytes, bytes.length - 1) : bytes;
    }

    private static boolean isBlank(byte[] bytes) {
        for (byte b : bytes) {
            if (b != ' ' && b != '\t') {
                return false;
            }
        }
        return true;
    }
}
