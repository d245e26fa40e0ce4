package dev.holdfast.server;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How to set up a server, or every server of a {@link LocalCluster} or a {@link LocalSentinel}. Immutable. */
public final class ServerSettings {
    private static final Set<String> RESERVED =
            Set.of("--port", "--bind", "--dir", "--daemonize", "--logfile", "--loglevel");

    private final List<String> arguments;
    private final @Nullable String password;
    private final @Nullable LocalCertificate certificate;

    private ServerSettings(List<String> arguments, @Nullable String password, @Nullable LocalCertificate certificate) {
        this.arguments = arguments;
        this.password = password;
        this.certificate = certificate;
    }

    /**
     * Returns settings with further arguments for the server, such as {@code "--maxmemory", "10mb"}, or
     * {@code "--user", "app", "on", ">secret", "~app:*", "+@all"} for an ACL user.
     *
     * @throws IllegalArgumentException if they set the port, address, directory or log, or ask for a daemon
     */
    public static ServerSettings of(String... arguments) {
        for (String argument : arguments) {
            if (RESERVED.contains(argument.toLowerCase(Locale.ROOT))) {
                throw new IllegalArgumentException(argument + " is set by LocalServer itself. Leave it out.");
            }
        }
        return new ServerSettings(List.of(arguments), null, null);
    }

    /** Gives the default user a password, which the servers also use among themselves. */
    public ServerSettings password(String password) {
        return new ServerSettings(arguments, requireNonNull(password, "password"), certificate);
    }

    /** Makes the server speak TLS and nothing else, to clients and to other servers. Clients need no certificate. */
    public ServerSettings tls(LocalCertificate certificate) {
        return new ServerSettings(arguments, password, requireNonNull(certificate, "certificate"));
    }

    Optional<String> password() {
        return Optional.ofNullable(password);
    }

    Optional<LocalCertificate> certificate() {
        return Optional.ofNullable(certificate);
    }

    String scheme() {
        return certificate == null ? "redis" : "rediss";
    }

    /** Adds arguments in front, so that those already given override them. */
    ServerSettings withDefaults(List<String> defaults) {
        return new ServerSettings(
                Stream.concat(defaults.stream(), arguments.stream()).toList(), password, certificate);
    }

    List<String> toArguments(int port) {
        List<String> all = new ArrayList<>(List.of("--bind", LocalServer.HOST, "--save", ""));
        if (certificate == null) {
            all.addAll(List.of("--port", Integer.toString(port)));
        } else {
            String certificateFile = certificate.certificateFile().toString();
            all.addAll(List.of("--port", "0", "--tls-port", Integer.toString(port)));
            all.addAll(List.of("--tls-cert-file", certificateFile, "--tls-ca-cert-file", certificateFile));
            all.addAll(List.of("--tls-key-file", certificate.keyFile().toString(), "--tls-auth-clients", "no"));
            all.addAll(List.of("--tls-replication", "yes", "--tls-cluster", "yes"));
        }
        if (password != null) {
            all.addAll(List.of("--requirepass", password, "--masterauth", password));
        }
        all.addAll(arguments);
        return all;
    }
}
