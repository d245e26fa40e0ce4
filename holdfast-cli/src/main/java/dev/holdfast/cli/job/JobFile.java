package dev.holdfast.cli.job;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.io.JsonEOFException;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.holdfast.cli.command.CommandFailure;
import dev.holdfast.cli.command.Usage;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.function.Consumer;
import org.apache.commons.io.input.TeeInputStream;

/**
 * A private copy of an export, so that it can be checked whole before any of it is imported, even if it came through a
 * pipe. It may also be an array, pretty-printed, or in UTF-16.
 *
 * <p>An export starts with {@link #BEGIN} and ends with {@link #END}, and one that has only the first was cut short.
 * The two hold no name, count or checksum, so a filter that picks jobs keeps both or drops both, and a file that has
 * neither is taken as whole.
 */
final class JobFile implements AutoCloseable {
    static final String BEGIN = "{\"export\":\"begin\"}";
    static final String END = "{\"export\":\"end\"}";

    private final FileChannel copy;
    private final String origin;
    private final int maxBytes;

    /** How many more exports have begun than have ended. */
    private int unfinished;

    /** {@code origin} is what to call the input in a message. */
    JobFile(String origin, int maxBytes) throws IOException {
        this.origin = origin;
        this.maxBytes = maxBytes;
        // On Unix this unlinks the file at once, so no payload stays on the disk however the process ends.
        this.copy = FileChannel.open(
                Files.createTempFile("holdfast-import", null),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
    }

    /**
     * Copies the input, and stops at the first thing that is wrong with it.
     *
     * @param check refuses an object with an {@link IllegalArgumentException}
     */
    void load(InputStream in, Consumer<ObjectNode> check) throws IOException {
        Copying input = new Copying(in, Channels.newOutputStream(copy));
        try (JsonObjects objects = new JsonObjects(input, maxBytes)) {
            try {
                forEach(objects, check);
            } catch (JsonProcessingException e) {
                throw malformed(e, objects.line(), e instanceof JsonEOFException || (unfinished > 0 && input.ended));
            } catch (IllegalArgumentException e) {
                throw refusal(objects.line(), String.valueOf(e.getMessage()).replaceFirst("\\.$", ""), e);
            }
        }
        if (unfinished > 0) {
            throw new CommandFailure(
                    "Nothing was imported, because the export in %s is cut short: it lacks its last line, %s."
                                    .formatted(origin, END)
                            + " Export it again. To import only a part on purpose, drop its first line too.");
        }
    }

    /** Reads what was loaded, from the start. */
    void read(Consumer<ObjectNode> reader) throws IOException {
        try (JsonObjects objects = new JsonObjects(Channels.newInputStream(copy.position(0)), maxBytes)) {
            forEach(objects, reader);
        }
    }

    private void forEach(JsonObjects objects, Consumer<ObjectNode> reader) throws IOException {
        for (ObjectNode object = objects.next(); object != null; object = objects.next()) {
            if (object.has("export") && !object.hasNonNull("payload")) {
                String mark = object.get("export").asText();
                Usage.check(mark.equals("begin") || mark.equals("end"), "its 'export' must be \"begin\" or \"end\"");
                unfinished += mark.equals("begin") ? 1 : -1;
            } else {
                reader.accept(object);
            }
        }
    }

    private CommandFailure malformed(JsonProcessingException e, int line, boolean cutShort) {
        if (cutShort) {
            return refusal(line, "it is cut short", e);
        }
        // The parser's own words would quote the payload.
        JsonLocation at = requireNonNullElse(e.getLocation(), JsonLocation.NA);
        String problem = "it is not well-formed JSON near column %s. Look for a comment, a trailing comma, a bare word"
                + " such as NaN, bytes that are not UTF-8, or an object that names a field twice";
        return refusal(Math.max(at.getLineNr(), line), problem.formatted(Math.max(at.getColumnNr(), 1)), e);
    }

    private CommandFailure refusal(int line, String problem, Exception cause) {
        return new CommandFailure(
                "Nothing was imported, because of line %s of %s: %s.".formatted(line, origin, problem), cause);
    }

    @Override
    public void close() throws IOException {
        copy.close();
    }

    /** Copies what is read through it, and notes when it has reached the end. */
    private static final class Copying extends TeeInputStream {
        private boolean ended;

        Copying(InputStream in, OutputStream out) {
            super(in, out);
        }

        @Override
        protected void afterRead(int count) {
            ended = count < 0;
        }
    }
}
