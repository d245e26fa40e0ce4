package dev.holdfast.cli.console;

import java.util.function.Consumer;
import org.slf4j.ILoggerFactory;
import org.slf4j.helpers.NOPLogger;
import org.slf4j.helpers.NOP_FallbackServiceProvider;

/**
 * Sends Holdfast's log to the terminal, where it is masked and escaped like any other note. Lettuce and Netty are
 * silenced: whatever matters of their troubles, Holdfast reports once and in its own words.
 */
public final class LineLoggerProvider extends NOP_FallbackServiceProvider {
    // SLF4J makes the provider itself, so the destination cannot be passed in.
    private static volatile Consumer<String> destination = System.err::println;

    /** Sets where the lines of all loggers go. */
    public static void writeTo(Consumer<String> lines) {
        destination = lines;
    }

    @Override
    public ILoggerFactory getLoggerFactory() {
        return name -> name.startsWith("dev.holdfast")
                ? new LineLogger(name, line -> destination.accept(line))
                : NOPLogger.NOP_LOGGER;
    }
}
