package dev.holdfast.cli.dead;

import dev.holdfast.admin.DeadLetters;
import picocli.CommandLine.Command;

/** Makes dead letters ready again. */
@Command(name = "retry", header = "Make dead letters ready again, with a fresh count of attempts.")
final class RetryCommand extends RemovalCommand {

    RetryCommand() {
        super("retried", DeadLetters::retry, DeadLetters::retryAll);
    }
}
