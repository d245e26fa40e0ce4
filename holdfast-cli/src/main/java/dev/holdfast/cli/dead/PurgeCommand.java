package dev.holdfast.cli.dead;

import dev.holdfast.admin.DeadLetters;
import dev.holdfast.cli.command.PurgeQuestion;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Deletes dead letters. */
@Command(
        name = "purge",
        header = "Delete dead letters for good.",
        description = "In a terminal it asks first, and takes only those that it counted.")
final class PurgeCommand extends RemovalCommand {
    @Mixin
    private final PurgeQuestion question = new PurgeQuestion();

    PurgeCommand() {
        super("purged", DeadLetters::purge, DeadLetters::purgeAll);
    }

    @Override
    Optional<PurgeQuestion> question() {
        return Optional.of(question).filter(one -> one.isNeeded(terminal()));
    }
}
