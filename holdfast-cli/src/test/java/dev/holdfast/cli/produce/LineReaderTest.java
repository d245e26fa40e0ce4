package dev.holdfast.cli.produce;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LineReaderTest {
    private static final int LIMIT = 16;

    private final List<String> warnings = new ArrayList<>();

    @ParameterizedTest
    @ValueSource(strings = {"a\n b é\n", "a\n b é", "a\r\n b é\r\n", "\n\na\n \t\r\n\n b é\n\n", "\ufeffa\r\n b é"})
    void lineEndsBlankLinesAndTheMarkAreDropped(String text) throws IOException {
        assertThat(read(text.getBytes(UTF_8), UTF_8)).containsExactly("a", " b é");
        assertThat(warnings).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"})
    void wideTextWithAMarkBecomesUtf8(String charset) throws IOException {
        // In UTF-16 the first two characters hold the byte of a line feed.
        byte[] bytes = "\ufeff\u010a\u0a05\r\n\r\n\ud83d\ude00".getBytes(charset);

        assertThat(read(bytes, UTF_8)).containsExactly("\u010a\u0a05", "\ud83d\ude00");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "\n", "\ufeff"})
    void emptyInputHasNoPayloads(String text) throws IOException {
        assertThat(read(text.getBytes(UTF_8), UTF_8)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"\u00ff", "\u00ef\u00bb", "\0\u00e9\u00ff", "a\rb"})
    void otherBytesAreKept(String bytes) throws IOException {
        assertThat(read(bytes.getBytes(ISO_8859_1), ISO_8859_1)).containsExactly(bytes);
    }

    @Test
    void formsThatAreProbablyMistakesAreKeptWithAWarning() throws IOException {
        read("ab\n".getBytes(UTF_16LE), ISO_8859_1);
        read("a\rb\r".getBytes(UTF_8), UTF_8);

        assertThat(warnings)
                .satisfiesExactly(
                        warning -> assertThat(warning).contains("UTF-16"),
                        warning -> assertThat(warning).contains("carriage return"));
    }

    @Test
    void limitCountsThePayloadAndNotItsLineEnd() throws IOException {
        String longest = "x".repeat(LIMIT);

        assertThat(read(("\ufeff" + longest + "\r\n").getBytes(UTF_16LE), UTF_8))
                .containsExactly(longest);
        assertThatThrownBy(() -> read((longest + "x\n").getBytes(UTF_8), UTF_8)).hasMessageContaining("16 bytes");
    }

    @Test
    void endlessLineIsRefusedWithoutBeingHeld() {
        InputStream endless = new ByteArrayInputStream(new byte[0]) {
            @Override
            public synchronized int read(byte[] buffer, int offset, int length) {
                return length;
            }
        };

        assertThatThrownBy(reader(endless)::next).hasMessageContaining("over the limit");
    }

    @Test
    void truncatedUtf16IsRefusedAtItsLine() throws IOException {
        byte[] whole = "\ufeffa\n\nbc".getBytes(UTF_16LE);
        LineReader reader = reader(new ByteArrayInputStream(whole, 0, whole.length - 1));

        assertThat(reader.next()).asString(UTF_8).isEqualTo("a");
        assertThatThrownBy(reader::next).hasMessageContaining("UTF-16LE");
        assertThat(reader.number()).isEqualTo(3);
    }

    /** Reads through a stream that gives one byte at a time, so that every character is split between reads. */
    private List<String> read(byte[] bytes, Charset charset) throws IOException {
        LineReader reader = reader(new ByteArrayInputStream(bytes) {
            @Override
            public synchronized int read(byte[] buffer, int offset, int length) {
                return super.read(buffer, offset, 1);
            }
        });
        List<String> lines = new ArrayList<>();
        for (byte[] line = reader.next(); line != null; line = reader.next()) {
            lines.add(new String(line, charset));
        }
        return lines;
    }

    private LineReader reader(InputStream in) {
        return new LineReader(in, LIMIT, () -> {}, warnings::add);
    }
}
