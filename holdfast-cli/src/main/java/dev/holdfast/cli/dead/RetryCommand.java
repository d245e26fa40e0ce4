package dev.holdfast.cli.dead;

import dev.holdfast.admin.DeadLetters;
import dev.holdfast.admin.SweepOptions;
import java.util.List;
import picocli.CommandLine.Command;

/** Makes dead letters ready again. */
@Command(name = "retry", header = "Make dead letters ready again, with a fresh count of attempts.")
final class RetryCommand extends RemovalCommand {

    RetryCommand() {
        super("retried");
    }

    @Override
    long remove(DeadLetters letters, List<String> ids) {
        return letters.retry(ids);
    }

    @Override
    long removeAll(DeadLetters letters, SweepOptions options) {
        return letters.retryAll(options);
    }
}
