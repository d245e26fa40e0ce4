package dev.holdfast.cli.produce;

import dev.holdfast.Durability;
import dev.holdfast.Holdfast;
import dev.holdfast.cli.command.Subcommand;
import dev.holdfast.cli.command.Usage;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A command that sends payloads. Its options say how large one may be, and where it must be before its id is printed. */
public abstract class SendCommand extends Subcommand {
    @Option(
            names = "--max-payload-bytes",
            paramLabel = "N",
            description = "The largest payload, up to 64 MiB. Default: 1048576, which is 1 MiB.")
    private int maxBytes = 1024 * 1024;

    @Option(
            names = "--replicas",
            paramLabel = "N",
            description = "Print an id only once N replicas have the payload. The default is all that are online.")
    private @Nullable Integer replicas;

    @Option(
            names = "--fsync",
            description = "Print an id only once the append-only file has the payload. Needs Redis 7.2 or later.")
    private boolean fsync;

    protected final int maxBytes() {
        return maxBytes;
    }

    @Override
    protected final void configure(Holdfast.Builder connection) {
        Durability replicated = replicated();
        connection.maxPayloadBytes(maxBytes).durability(fsync ? replicated.andAppendOnlyFile() : replicated);
    }

    private Durability replicated() {
        if (replicas == null) {
            return Durability.defaults();
        }
        Usage.check(replicas >= 0, "--replicas must be at least 0, but is " + replicas + ".");
        return replicas == 0 ? Durability.none() : Durability.replicas(replicas);
    }
}
