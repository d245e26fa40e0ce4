package dev.holdfast.cli.command;

import dev.holdfast.cli.console.Terminal;
import dev.holdfast.cli.format.Numbers;
import picocli.CommandLine.Option;

/** The question that comes before a purge in a terminal, and the option that skips it. */
public final class PurgeQuestion {
    @Option(
            names = {"-y", "--yes"},
            description = "Do not ask first. Without a terminal, nothing is asked.")
    private boolean yes;

    /** Returns whether {@link #ask} would ask. */
    public boolean isNeeded(Terminal terminal) {
        return !yes && terminal.canAsk();
    }

    /**
     * Returns if the purge may go ahead, and otherwise fails the command.
     *
     * @param noun what is counted, such as "waiting job"
     * @param source the name of the queue or the group
     */
    public void ask(Terminal terminal, long count, String noun, String source) {
        String question =
                "Purge %s of '%s'? This cannot be undone.".formatted(Numbers.count(count, noun, noun + "s"), source);
        if (count > 0 && isNeeded(terminal) && !terminal.confirm(question)) {
            throw new CommandFailure("Nothing was purged.");
        }
    }
}
