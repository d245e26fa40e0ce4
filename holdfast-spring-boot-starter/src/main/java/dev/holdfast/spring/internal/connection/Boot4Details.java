package dev.holdfast.spring.internal.connection;

import java.util.List;
import java.util.Optional;
import org.springframework.boot.data.redis.autoconfigure.DataRedisConnectionDetails;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.context.ApplicationContext;
import org.springframework.util.ClassUtils;

/** As {@link Boot3Details}, for Boot 4. */
final class Boot4Details {
    static final String TYPE = "org.springframework.boot.data.redis.autoconfigure.DataRedisConnectionDetails";

    private Boot4Details() {}

    static Optional<Server> find(ApplicationContext context, boolean tls) {
        return Optional.ofNullable(context.getBeanProvider(DataRedisConnectionDetails.class)
                        .getIfAvailable())
                .filter(details -> !details.getClass().getPackageName().equals(ClassUtils.getPackageName(TYPE)))
                .map(details -> server(details, tls));
    }

    private static Server server(DataRedisConnectionDetails details, boolean tls) {
        SslBundle bundle = details.getSslBundle();
        ServerUrl parts = new ServerUrl(details.getUsername(), details.getPassword(), tls || bundle != null, bundle);
        DataRedisConnectionDetails.Sentinel sentinel = details.getSentinel();
        if (sentinel != null) {
            return parts.sentinels(
                    addresses(sentinel.getNodes()),
                    sentinel.getDatabase(),
                    sentinel.getMaster(),
                    sentinel.getUsername(),
                    sentinel.getPassword());
        }
        DataRedisConnectionDetails.Cluster cluster = details.getCluster();
        if (cluster != null) {
            return parts.nodes(addresses(cluster.getNodes()), 0);
        }
        DataRedisConnectionDetails.Standalone one = details.getStandalone();
        if (one == null || details.getMasterReplica() != null) {
            throw ServerUrl.noStaticReplicas();
        }
        return parts.nodes(List.of(ServerUrl.node(one.getHost(), one.getPort())), one.getDatabase());
    }

    private static List<String> addresses(List<DataRedisConnectionDetails.Node> nodes) {
        return nodes.stream()
                .map(node -> ServerUrl.node(node.host(), node.port()))
                .toList();
    }
}
