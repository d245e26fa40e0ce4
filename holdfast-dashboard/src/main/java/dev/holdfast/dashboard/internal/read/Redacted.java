package dev.holdfast.dashboard.internal.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.holdfast.SourceId;
import dev.holdfast.dashboard.Redactor;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The one way in which a source's payloads, headers and errors become text to show. */
public final class Redacted {
    private static final Logger LOG = LoggerFactory.getLogger(Redacted.class);
    private static final String FAILED = "(hidden, because the redactor failed)";

    private final Redactor redactor;
    private final SourceId source;

    Redacted(Redactor redactor, SourceId source) {
        this.redactor = redactor;
        this.source = source;
    }

    String payload(byte[] stored) {
        return hideOnFailure(() -> redactor.redact(source, new String(stored, UTF_8)));
    }

    public String error(String error) {
        return hideOnFailure(() -> redactor.redactError(source, error));
    }

    Map<String, String> headers(Map<String, String> headers) {
        Map<String, String> shown = new LinkedHashMap<>();
        headers.forEach(
                (name, value) -> shown.put(name, hideOnFailure(() -> redactor.redactHeader(source, name, value))));
        return shown;
    }

    private String hideOnFailure(Supplier<String> redaction) {
        try {
            return requireNonNullElse(redaction.get(), FAILED);
        } catch (RuntimeException | StackOverflowError e) { // The latter comes of a pattern on a long payload.
            // Its message may quote the very text that was to be hidden.
            LOG.debug("The redactor threw {} for '{}'.", e.getClass().getName(), source);
            return FAILED;
        }
    }
}
