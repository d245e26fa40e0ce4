package dev.holdfast.cli.dead;

import dev.holdfast.admin.DeadLetters;
import dev.holdfast.admin.SweepOptions;
import dev.holdfast.cli.command.PurgeQuestion;
import java.util.List;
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
        super("purged");
    }

    @Override
    Optional<PurgeQuestion> question() {
        return Optional.of(question).filter(one -> one.isNeeded(terminal()));
    }

    @Override
    long remove(DeadLetters letters, List<String> ids) {
        return letters.purge(ids);
    }

    @Override
    long removeAll(DeadLetters letters, SweepOptions options) {
        return letters.purgeAll(options);
    }
}
