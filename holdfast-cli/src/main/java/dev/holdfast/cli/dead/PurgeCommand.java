package dev.holdfast.cli.dead;

import dev.holdfast.admin.DeadLetters;
import dev.holdfast.admin.SweepOptions;
import dev.holdfast.cli.invocation.Invocation;
import java.util.List;
import picocli.CommandLine.Command;

/** Deletes dead letters. */
@Command(name = "purge", header = "Delete dead letters for good.", sortOptions = false)
final class PurgeCommand extends RemovalCommand {
    PurgeCommand(Invocation invocation) {
        super(invocation, "purged");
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
