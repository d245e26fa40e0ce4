package dev.holdfast.cli.command;

import dev.holdfast.cli.console.Terminal;
import java.util.Map;

/**
 * What a command runs with.
 *
 * @param server filled in by the parser, so it is to be read only once the command runs
 * @param mainClass what starts the command line in another process
 */
public record Invocation(
        Terminal terminal,
        ServerOptions server,
        StopSignal stop,
        Map<String, String> environment,
        Class<?> mainClass) {}
