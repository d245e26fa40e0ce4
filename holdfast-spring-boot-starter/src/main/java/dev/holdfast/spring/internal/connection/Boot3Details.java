package dev.holdfast.spring.internal.connection;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.autoconfigure.data.redis.RedisConnectionDetails;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.context.ApplicationContext;
import org.springframework.util.ClassUtils;

/** Reads the connection details of Boot 3, as Docker Compose, Testcontainers or the application supply them. */
final class Boot3Details {
    static final String TYPE = "org.springframework.boot.autoconfigure.data.redis.RedisConnectionDetails";

    private Boot3Details() {}

    /**
     * Passes over Boot's own view of the properties, so that they are read the same way with and without Spring Data.
     *
     * @param tls whether TLS is used even if the details have no SSL bundle
     */
    static Optional<Server> find(ApplicationContext context, boolean tls) {
        return Optional.ofNullable(
                        context.getBeanProvider(RedisConnectionDetails.class).getIfAvailable())
                .filter(details -> !details.getClass().getPackageName().equals(ClassUtils.getPackageName(TYPE)))
                .map(details -> server(details, tls));
    }

    private static Server server(RedisConnectionDetails details, boolean tls) {
        RedisConnectionDetails.Sentinel sentinel = details.getSentinel();
        if (sentinel != null) {
            return parts(details, tls, sentinel.getSslBundle())
                    .sentinels(
                            addresses(sentinel.getNodes()),
                            sentinel.getDatabase(),
                            sentinel.getMaster(),
                            sentinel.getUsername(),
                            sentinel.getPassword());
        }
        RedisConnectionDetails.Cluster cluster = details.getCluster();
        if (cluster != null) {
            return parts(details, tls, cluster.getSslBundle()).nodes(addresses(cluster.getNodes()), 0);
        }
        RedisConnectionDetails.Standalone one = details.getStandalone();
        return parts(details, tls, one.getSslBundle())
                .nodes(List.of(ServerUrl.node(one.getHost(), one.getPort())), one.getDatabase());
    }

    private static ServerUrl parts(RedisConnectionDetails details, boolean tls, @Nullable SslBundle bundle) {
        return new ServerUrl(details.getUsername(), details.getPassword(), tls || bundle != null, bundle);
    }

    private static List<String> addresses(List<RedisConnectionDetails.Node> nodes) {
        return nodes.stream()
                .map(node -> ServerUrl.node(node.host(), node.port()))
                .toList();
    }
}
