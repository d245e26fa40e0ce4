package dev.holdfast.internal.consumer;

import dev.holdfast.internal.util.Tokens;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Names for those who hold leases. */
public final class HolderNames {
    private static final String HOST = findHost();

    private HolderNames() {}

    /** Returns a name that no other holder has, and that tells an operator where to look: host, process, token. */
    public static String next() {
        return HOST + "-" + ProcessHandle.current().pid() + "-" + Tokens.unique(8);
    }

    public static String host() {
        return HOST;
    }

    /** The resolver is not asked, since it can block for seconds. */
    private static String findHost() {
        return Stream.of(System.getenv("HOSTNAME"), System.getenv("COMPUTERNAME"), linuxHost())
                .filter(name -> name != null && !name.isBlank())
                .findFirst()
                .orElse("localhost");
    }

    private static String linuxHost() {
        try {
            return Files.readString(Path.of("/proc/sys/kernel/hostname")).strip();
        } catch (IOException notLinux) {
            return "";
        }
    }
}
