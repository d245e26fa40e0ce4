package dev.holdfast.cli.produce;

import dev.holdfast.Durability;
import dev.holdfast.cli.invocation.Usage;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say where a payload must be before its id is printed. */
public final class DurabilityOptions {
    @Option(
            names = "--replicas",
            paramLabel = "N",
            description = "Print an id only once N replicas have the payload. The default is all that are online.")
    private @Nullable Integer replicas;

    @Option(
            names = "--fsync",
            description = "Print an id only once the append-only file has the payload. Needs Redis 7.2 or later.")
    private boolean fsync;

    /** Returns what the options ask for. */
    public Durability chosen() {
        Durability replicated = replicated();
        return fsync ? replicated.andAppendOnlyFile() : replicated;
    }

    private Durability replicated() {
        if (replicas == null) {
            return Durability.defaults();
        }
        Usage.check(replicas >= 0, "--replicas must be at least 0, but is " + replicas + ".");
        return replicas == 0 ? Durability.none() : Durability.replicas(replicas);
    }
}
