package dev.holdfast.dashboard;

import dev.holdfast.SourceId;

/**
 * Hides secrets before they are shown. Searches see only what it returns, so they cannot be used to guess the rest. If
 * it throws, the whole text is hidden.
 */
@FunctionalInterface
public interface Redactor {

    /**
     * Returns what to show of a payload, or of a job's result.
     *
     * @param payload the stored bytes read as UTF-8, with U+FFFD for those that are not
     */
    String redact(SourceId source, String payload);

    /** Returns what to show of a header's value; by default all of it. */
    default String redactHeader(SourceId source, String name, String value) {
        return value;
    }

    /** Returns what to show of an error, which may quote the payload; by default all of it. */
    default String redactError(SourceId source, String error) {
        return error;
    }
}
