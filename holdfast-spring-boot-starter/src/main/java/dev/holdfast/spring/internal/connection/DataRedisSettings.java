package dev.holdfast.spring.internal.connection;

import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.util.StringUtils;

/**
 * The part of {@code spring.data.redis.*} that says where Redis is. Boot's own class for it differs between versions,
 * and Boot 4 has it only beside Spring Data Redis.
 */
record DataRedisSettings(
        @Nullable String url,
        @DefaultValue("localhost") String host,
        @DefaultValue("6379") int port,
        @DefaultValue("0") int database,
        @Nullable String username,
        @Nullable String password,
        @DefaultValue Ssl ssl,
        @Nullable Sentinel sentinel,
        @Nullable Nodes cluster,
        @Nullable Nodes masterreplica) {

    record Ssl(@Nullable Boolean enabled, @Nullable String bundle) {}

    record Sentinel(
            @Nullable String master,
            @DefaultValue List<String> nodes,
            @Nullable String username,
            @Nullable String password) {}

    record Nodes(@DefaultValue List<String> nodes) {}

    /** As in Boot, a URL stands in for the host, port, database and login, whichever kind of server they go with. */
    Server server(Function<String, SslBundle> bundles) {
        boolean tls = Objects.requireNonNullElse(ssl.enabled(), StringUtils.hasLength(ssl.bundle()));
        SslBundle bundle = tls && StringUtils.hasLength(ssl.bundle()) ? bundles.apply(ssl.bundle()) : null;
        DataRedisUrl given = StringUtils.hasText(url)
                ? DataRedisUrl.parse(url)
                : new DataRedisUrl(false, username, password, ServerUrl.node(host, port), database);
        ServerUrl parts = new ServerUrl(given.user(), given.password(), tls || given.tls(), bundle);
        if (sentinel != null) {
            if (sentinel.master() == null || sentinel.nodes().isEmpty()) {
                throw new IllegalStateException("spring.data.redis.sentinel needs both master and nodes.");
            }
            return parts.sentinels(
                    addresses(sentinel.nodes()),
                    given.database(),
                    sentinel.master(),
                    sentinel.username(),
                    sentinel.password());
        }
        if (cluster != null && !cluster.nodes().isEmpty()) {
            return parts.nodes(addresses(cluster.nodes()), 0);
        }
        if (masterreplica != null) {
            throw ServerUrl.noStaticReplicas();
        }
        return parts.nodes(List.of(given.server()), given.database());
    }

    /** Returns whether the URL asks for TLS, which Boot then uses with a bean of connection details too. */
    boolean urlAsksForTls() {
        return url != null && url.startsWith("rediss:");
    }

    private static List<String> addresses(List<String> nodes) {
        return nodes.stream().map(String::strip).map(DataRedisSettings::address).toList();
    }

    /** The port follows the last colon, so an IPv6 address needs no brackets. */
    private static String address(String node) {
        return node.replaceFirst("^([^\\[]*:.*)(:\\d+)$", "[$1]$2");
    }

    /** It holds passwords. */
    @Override
    public String toString() {
        return "spring.data.redis";
    }
}
