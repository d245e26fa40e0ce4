package dev.holdfast.cli.job;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.io.JsonEOFException;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.holdfast.admin.ImportedJob;
import dev.holdfast.cli.invocation.CommandFailure;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/**
 * A private copy of an export, so that it can be checked whole before any of it is imported, even if it came through a
 * pipe. It may also be an array, pretty-printed, or in UTF-16.
 */
final class JobFile implements AutoCloseable {
    /** The largest payload, in Base64. */
    private static final int LONGEST_STRING = 90 * 1024 * 1024;

    private final ObjectMapper json = new ObjectMapper(JsonFactory.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .disable(StreamReadFeature.AUTO_CLOSE_SOURCE)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(LONGEST_STRING)
                    .build())
            .build());

    private final FileChannel copy;
    private final String origin;
    private final int maxBytes;

    /** Copies the input. {@code origin} is what to call it in a message. */
    JobFile(InputStream in, String origin, int maxBytes) throws IOException {
        this.origin = origin;
        this.maxBytes = maxBytes;
        // On Unix this unlinks the file at once, so no payload stays on the disk however the process ends.
        this.copy = FileChannel.open(
                Files.createTempFile("holdfast-import", null),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
        try {
            in.transferTo(Channels.newOutputStream(copy));
        } catch (IOException e) {
            copy.close();
            throw e;
        }
    }

    /** Reads the jobs from the start, and returns how many it left out because they had ended. */
    long read(Consumer<ImportedJob> jobs) throws IOException {
        Set<String> runningKeys = new HashSet<>();
        long ended = 0;
        int line = 1;
        try (JsonParser parser = json.createParser(Channels.newInputStream(copy.position(0)))) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                line = parser.currentTokenLocation().getLineNr();
                if (token != JsonToken.START_ARRAY && token != JsonToken.END_ARRAY) {
                    Optional<ImportedJob> job = new JobLine(json.readTree(parser)).toJob(runningKeys, maxBytes);
                    job.ifPresent(jobs);
                    ended += job.isEmpty() ? 1 : 0;
                }
            }
            return ended;
        } catch (JsonEOFException e) {
            throw refusal(line, "it is cut short", e);
        } catch (JsonProcessingException e) {
            // The parser's own words would quote the payload.
            JsonLocation at = requireNonNullElse(e.getLocation(), JsonLocation.NA);
            String problem =
                    "it is not well-formed JSON near column %s. Look for a comment, a trailing comma, a bare word"
                            + " such as NaN, bytes that are not UTF-8, or an object that names a field twice";
            throw refusal(Math.max(at.getLineNr(), line), problem.formatted(Math.max(at.getColumnNr(), 1)), e);
        } catch (IllegalArgumentException e) {
            throw refusal(line, String.valueOf(e.getMessage()).replaceFirst("\\.$", ""), e);
        }
    }

    private CommandFailure refusal(int line, String problem, Exception cause) {
        return new CommandFailure(
                "Nothing was imported, because of line %s of %s: %s.".formatted(line, origin, problem), cause);
    }

    @Override
    public void close() throws IOException {
        copy.close();
    }
}
