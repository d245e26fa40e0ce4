package dev.holdfast.system.deployment;

import dev.holdfast.server.ServerSettings;
import java.util.stream.Stream;

/** What the servers of every topology have in common. */
final class Servers {
    private Servers() {}

    /** Returns the settings of a server that loses nothing when it is killed. */
    static ServerSettings durable(String... more) {
        return ServerSettings.of(
                Stream.concat(Stream.of("--appendonly", "yes", "--appendfsync", "always"), Stream.of(more))
                        .toArray(String[]::new));
    }
}
