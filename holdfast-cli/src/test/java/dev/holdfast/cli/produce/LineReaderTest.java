package dev.holdfast.cli.produce;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LineReaderTest {
    private static final int LIMIT = 16;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a\n b é\n",
                "a\n b é",
                "a\r\n b é\r\n",
                "a\r b é\r",
                "a\r\r\n b é",
                "\n\na\n \t\r\n\n b é\n\n",
                "\ufeffa\r\n b é"
            })
    void lineEndsBlankLinesAndTheMarkAreDropped(String text) throws IOException {
        assertThat(read(text.getBytes(UTF_8))).containsExactly("a", " b é");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-16LE", "UTF-16BE"})
    void wideTextWithAMarkBecomesUtf8(String charset) throws IOException {
        // In UTF-16 the first two characters hold the byte of a line feed.
        byte[] bytes = "\ufeff\u010a\u0a05\r\n\r\n\ud83d\ude00".getBytes(charset);

        assertThat(read(bytes)).containsExactly("\u010a\u0a05", "\ud83d\ude00");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "\n", "\ufeff"})
    void emptyInputHasNoPayloads(String text) throws IOException {
        assertThat(read(text.getBytes(UTF_8))).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"caf\u00e9", "\u00ef\u00bb", "\u00ed\u00b0\u0080", "a\0b\0"})
    void bytesThatAreNotTextAreRefusedAtTheirLineAfterTheLinesBefore(String bytes) throws IOException {
        LineReader reader = reader(new ByteArrayInputStream(("a\n\n" + bytes + "\nb\n").getBytes(ISO_8859_1)));

        assertThat(reader.next()).asString(UTF_8).isEqualTo("a");
        assertThatThrownBy(reader::next).hasMessageContaining("Save the file as UTF-8");
        assertThat(reader.number()).isEqualTo(3);
    }

    @ParameterizedTest
    @CsvSource({"ab,UTF-16LE", "ab,UTF-16BE", "\ufeffab,UTF-32LE", "\ufeffab,UTF-32BE"})
    void otherWideTextIsRefused(String text, String charset) {
        assertThatThrownBy(() -> read(text.getBytes(charset))).hasMessageContaining("Save the file as UTF-8");
    }

    @Test
    void everyCharacterButALineEndIsKept() throws IOException {
        String line = "\ufffd\ud800\udc00\u2028\u0085\f";

        assertThat(read(line.getBytes(UTF_8))).containsExactly(line);
    }

    @ParameterizedTest
    @ValueSource(strings = {"1\n", "1\r", "12\n"})
    void aShortFirstLineIsGivenWithoutWaitingForMore(String text) throws IOException {
        LineReader reader = new LineReader(new ByteArrayInputStream(text.getBytes(UTF_8)), LIMIT, () -> {
            throw new IllegalStateException("It would wait.");
        });

        assertThat(reader.next()).asString(UTF_8).isEqualTo(text.strip());
        assertThatThrownBy(reader::next).hasMessage("It would wait.");
    }

    @Test
    void limitCountsThePayloadAndNotItsLineEnd() throws IOException {
        String longest = "x".repeat(LIMIT);

        assertThat(read(("\ufeff" + longest + "\r\n").getBytes(UTF_16LE))).containsExactly(longest);
        assertThatThrownBy(() -> read((longest + "x\n").getBytes(UTF_8))).hasMessageContaining("16 bytes");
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
        assertThatThrownBy(reader::next).hasMessageContaining("UTF-16");
        assertThat(reader.number()).isEqualTo(3);
    }

    /** Reads through a stream that gives one byte at a time, so that every character is split between reads. */
    private List<String> read(byte[] bytes) throws IOException {
        LineReader reader = reader(new ByteArrayInputStream(bytes) {
            @Override
            public synchronized int read(byte[] buffer, int offset, int length) {
                return super.read(buffer, offset, 1);
            }
        });
        List<String> lines = new ArrayList<>();
        for (byte[] line = reader.next(); line != null; line = reader.next()) {
            lines.add(new String(line, UTF_8));
        }
        return lines;
    }

    private LineReader reader(InputStream in) {
        return new LineReader(in, LIMIT, () -> {});
    }
}
