package dev.holdfast.cli.dead;

import dev.holdfast.Holdfast;
import dev.holdfast.admin.DeadLetter;
import dev.holdfast.cli.command.SourceLookup;
import dev.holdfast.cli.console.Terminal;
import dev.holdfast.cli.invocation.Invocation;
import java.util.Iterator;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Lists dead letters. */
@Command(name = "list", header = "List dead letters, oldest first.", sortOptions = false)
final class ListCommand implements Runnable {
    private final Invocation invocation;

    @Mixin
    private final DeadLetterOptions options = new DeadLetterOptions();

    ListCommand(Invocation invocation) {
        this.invocation = invocation;
    }

    @Override
    public void run() {
        options.check();
        Terminal terminal = invocation.terminal();
        try (Holdfast holdfast = invocation.server().connect()) {
            Iterator<DeadLetter> letters = options.select(options.open(new SourceLookup(holdfast, terminal)))
                    .iterator();
            long listed = 0;
            for (; letters.hasNext(); listed++) {
                DeadLetter letter = letters.next();
                terminal.print(options.json() ? DeadLetterLines.json(letter) : DeadLetterLines.text(letter));
                if (!terminal.isOutputOpen()) {
                    return;
                }
            }
            options.checkFound(listed);
        }
    }
}
