package dev.holdfast.internal.job;

import dev.holdfast.internal.util.Tokens;
import java.util.stream.Stream;

/** Names for those who hold leases. */
public final class HolderNames {
    private HolderNames() {}

    /** Returns a name that no other holder has, and that tells an operator where to look: host, process, token. */
    public static String next() {
        // The environment is asked rather than the resolver, which can block for seconds.
        String host = Stream.of("HOSTNAME", "COMPUTERNAME")
                .map(System::getenv)
                .filter(name -> name != null && !name.isBlank())
                .findFirst()
                .map(name -> name + "-")
                .orElse("");
        return host + ProcessHandle.current().pid() + "-" + Tokens.unique(8);
    }
}
