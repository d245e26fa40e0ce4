package dev.holdfast.cli.produce;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.holdfast.cli.format.Numbers;
import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.CodingErrorAction;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.Charsets;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.ProxyInputStream;
import org.apache.commons.io.input.ProxyReader;
import org.jspecify.annotations.Nullable;

/**
 * Reads UTF-8 payloads from the lines of a text, holding no more than one line. The text is UTF-8, or UTF-16 with a
 * byte order mark. The mark, line ends and blank lines are dropped.
 */
final class LineReader {
    private static final String MARK = String.valueOf(ByteOrderMark.UTF_BOM);

    /**
     * What malformed bytes are decoded as: half of a surrogate pair, which no text holds. A decoder that threw would do
     * so a whole buffer early, and take the good lines before them with it.
     */
    private static final char MALFORMED = Character.MIN_LOW_SURROGATE;

    private final InputStream in;
    private final int maxBytes;
    private @Nullable BufferedReader lines;
    private long number;
    private long readForLine;

    /** Creates a reader. {@code beforeWaiting} runs whenever the stream has nothing to give at once. */
    LineReader(InputStream source, int maxBytes, Runnable beforeWaiting) {
        this.maxBytes = maxBytes;
        this.in = new BufferedInputStream(new ProxyInputStream(source) {
            @Override
            protected void beforeRead(int bytes) throws IOException {
                if (available() == 0) {
                    beforeWaiting.run();
                }
            }
        });
    }

    /** Returns the number of the line that was read last, or that could not be read. Blank lines count. */
    long number() {
        return number;
    }

    /** Returns the next payload, or null at the end. */
    byte @Nullable [] next() throws IOException {
        for (String line = readLine(); line != null; line = readLine()) {
            byte[] payload = line.getBytes(UTF_8);
            if (payload.length > maxBytes) {
                throw tooLong();
            }
            if (line.codePoints().anyMatch(character -> character == MALFORMED || character == 0)) {
                throw new IOException("it is not text in UTF-8, or in UTF-16 with a byte order mark."
                        + " Save the file as UTF-8, or give binary payloads to 'holdfast import' in Base64");
            }
            if (!line.chars().allMatch(character -> character == ' ' || character == '\t')) {
                return payload;
            }
        }
        return null;
    }

    private @Nullable String readLine() throws IOException {
        readForLine = 0;
        if (++number == 1) {
            lines = new BufferedReader(refusingLongLines(decoded(in)));
        }
        String line = requireNonNull(lines).readLine();
        return number == 1 && line != null && line.startsWith(MARK) ? line.substring(1) : line;
    }

    /** Looks at two bytes and puts them back, since asking for more would hold up a pipe whose first line is short. */
    private static Reader decoded(InputStream in) throws IOException {
        in.mark(2);
        String announced = BOMInputStream.builder()
                .setInputStream(in)
                .setByteOrderMarks(ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                .get()
                .getBOMCharsetName();
        in.reset();
        return new InputStreamReader(
                in,
                Charsets.toCharset(announced, UTF_8)
                        .newDecoder()
                        .onMalformedInput(CodingErrorAction.REPLACE)
                        .replaceWith(String.valueOf(MALFORMED)));
    }

    private Reader refusingLongLines(Reader text) {
        return new ProxyReader(text) {
            @Override
            protected void beforeRead(int characters) throws IOException {
                // Each character is at least a byte of the payload, but for the mark or the LF of the last CRLF.
                if (readForLine > maxBytes + 1L) {
                    throw tooLong();
                }
            }

            @Override
            protected void afterRead(int characters) {
                readForLine += characters;
            }
        };
    }

    private IOException tooLong() {
        return new IOException("it is over the limit of %s bytes for a payload, which --max-payload-bytes can raise"
                .formatted(Numbers.grouped(maxBytes)));
    }
}
