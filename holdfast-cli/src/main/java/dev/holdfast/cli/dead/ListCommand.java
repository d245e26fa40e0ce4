package dev.holdfast.cli.dead;

import dev.holdfast.Source;
import dev.holdfast.admin.DeadLetter;
import dev.holdfast.cli.command.Subcommand;
import java.util.Iterator;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Lists dead letters. */
@Command(name = "list", header = "List dead letters, oldest first.")
final class ListCommand extends Subcommand {
    @Mixin
    private final DeadLetterOptions options = new DeadLetterOptions();

    @Override
    protected void run() {
        options.check();
        Source<?> source = options.source.find(sources());
        Iterator<DeadLetter> letters = options.select(source.deadLetters()).iterator();
        long listed = 0;
        for (; letters.hasNext(); listed++) {
            DeadLetter letter = letters.next();
            terminal().print(options.source.json() ? DeadLetterLines.json(letter) : DeadLetterLines.text(letter));
            if (!terminal().isOutputOpen()) {
                return;
            }
        }
        options.checkFound(listed, source.id());
    }
}
