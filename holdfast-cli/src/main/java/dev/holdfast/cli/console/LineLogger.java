package dev.holdfast.cli.console;

import static java.util.Objects.requireNonNullElse;

import dev.holdfast.cli.format.Text;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Marker;
import org.slf4j.event.Level;
import org.slf4j.helpers.LegacyAbstractLogger;
import org.slf4j.helpers.MessageFormatter;

/** Writes each event of level INFO or above as one line, with an exception's message in place of its stack trace. */
final class LineLogger extends LegacyAbstractLogger {
    private static final long serialVersionUID = 1L;
    private static final int CAUSE_LENGTH = 300;

    private final transient Consumer<String> lines;

    LineLogger(String name, Consumer<String> lines) {
        this.name = name;
        this.lines = lines;
    }

    @Override
    protected void handleNormalizedLoggingCall(
            Level level, @Nullable Marker marker, String pattern, Object @Nullable [] values, @Nullable Throwable e) {
        String message = MessageFormatter.basicArrayFormat(pattern, values);
        String cause = e == null ? "" : requireNonNullElse(e.getMessage(), e.toString());
        lines.accept(message.contains(cause) ? message : message + " (" + Text.abbreviate(cause, CAUSE_LENGTH) + ")");
    }

    @Override
    protected @Nullable String getFullyQualifiedCallerName() {
        return null;
    }

    @Override
    public boolean isTraceEnabled() {
        return false;
    }

    @Override
    public boolean isDebugEnabled() {
        return false;
    }

    @Override
    public boolean isInfoEnabled() {
        return true;
    }

    @Override
    public boolean isWarnEnabled() {
        return true;
    }

    @Override
    public boolean isErrorEnabled() {
        return true;
    }
}
