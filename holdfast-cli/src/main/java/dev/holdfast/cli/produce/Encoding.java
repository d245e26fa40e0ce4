package dev.holdfast.cli.produce;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.Arrays;

/** The forms in which editors and shells save text, in the order in which their byte order marks are tried. */
enum Encoding {
    UTF8_WITH_MARK(UTF_8),
    // Its mark starts with that of UTF-16, so it comes first.
    UTF32_LITTLE_ENDIAN(Charset.forName("UTF-32LE")),
    UTF32_BIG_ENDIAN(Charset.forName("UTF-32BE")),
    UTF16_LITTLE_ENDIAN(UTF_16LE),
    UTF16_BIG_ENDIAN(UTF_16BE),
    /** No mark, so nothing is assumed. */
    BYTES(ISO_8859_1);

    private static final String MARK = "\ufeff";

    private final Charset charset;

    @SuppressWarnings("ImmutableEnumChecker") // It is never changed or handed out.
    private final byte[] lineFeed;

    Encoding(Charset charset) {
        this.charset = charset;
        this.lineFeed = "\n".getBytes(charset);
    }

    byte[] mark() {
        return this == BYTES ? new byte[0] : MARK.getBytes(charset);
    }

    /** Returns the bytes in a code unit. */
    int width() {
        return lineFeed.length;
    }

    boolean isLineFeed(byte[] bytes, int offset) {
        return bytes[offset] == lineFeed[0] && Arrays.equals(bytes, offset, offset + width(), lineFeed, 0, width());
    }

    byte[] toPayload(byte[] line, int length) throws IOException {
        if (width() == 1) {
            return Arrays.copyOf(line, length);
        }
        try {
            return charset.newDecoder()
                    .decode(ByteBuffer.wrap(line, 0, length))
                    .toString()
                    .getBytes(UTF_8);
        } catch (CharacterCodingException e) {
            throw new IOException("it is not the " + charset + " that the byte order mark announces", e);
        }
    }
}
