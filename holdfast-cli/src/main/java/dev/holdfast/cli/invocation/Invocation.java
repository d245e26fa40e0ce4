package dev.holdfast.cli.invocation;

import dev.holdfast.cli.console.Terminal;

/**
 * What a command runs with.
 *
 * @param server filled in by the parser, so it is to be read only once the command runs
 */
public record Invocation(Terminal terminal, ServerOptions server, StopSignal stop) {}
