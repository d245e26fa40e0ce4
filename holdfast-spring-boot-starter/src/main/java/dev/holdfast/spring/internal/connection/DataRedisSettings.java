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

    Server server(Function<String, SslBundle> bundles) {
        boolean tls = Objects.requireNonNullElse(ssl.enabled(), StringUtils.hasLength(ssl.bundle()));
        SslBundle bundle = tls && StringUtils.hasLength(ssl.bundle()) ? bundles.apply(ssl.bundle()) : null;
        ServerUrl parts = new ServerUrl(username, password, tls, bundle);
        if (sentinel != null) {
            if (sentinel.master() == null || sentinel.nodes().isEmpty()) {
                throw new IllegalStateException("spring.data.redis.sentinel needs both master and nodes.");
            }
            return parts.sentinels(
                    addresses(sentinel.nodes()), database, sentinel.master(), sentinel.username(), sentinel.password());
        }
        if (cluster != null && !cluster.nodes().isEmpty()) {
            return parts.nodes(addresses(cluster.nodes()), 0);
        }
        if (masterreplica != null) {
            throw ServerUrl.noStaticReplicas();
        }
        if (StringUtils.hasLength(url)) {
            // Spring ignores a URL's parameters, and Holdfast would refuse them.
            String bare = url.replaceFirst("\\?[^@]*$", "");
            return new Server(tls ? bare.replaceFirst("^redis:", "rediss:") : bare, bundle);
        }
        return parts.nodes(List.of(ServerUrl.node(host, port)), database);
    }

    private static List<String> addresses(List<String> nodes) {
        return nodes.stream().map(String::strip).toList();
    }

    /** It holds passwords. */
    @Override
    public String toString() {
        return "spring.data.redis";
    }
}
