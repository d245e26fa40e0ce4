package dev.holdfast.benchmarks.contender;

import io.lettuce.core.api.StatefulConnection;
import org.apache.commons.pool2.impl.GenericObjectPoolConfig;
import org.springframework.data.redis.connection.lettuce.LettuceConnection.PipeliningFlushPolicy;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.connection.lettuce.LettucePoolingClientConfiguration;

/**
 * Spring Data Redis' connections at their best. Plain commands share one connection, where they are pipelined. A
 * blocking poll or an explicit pipeline needs one of its own, and without a pool Spring would open a new one each time.
 */
final class SpringConnections implements AutoCloseable {
    private final LettuceConnectionFactory factory;

    /** Connects, with a pool that is filled before any clock starts. */
    SpringConnections(String url, int dedicated) {
        GenericObjectPoolConfig<StatefulConnection<?, ?>> pool = new GenericObjectPoolConfig<>();
        pool.setMaxTotal(dedicated + 1);
        pool.setMaxIdle(dedicated + 1);
        pool.setMinIdle(dedicated + 1);
        pool.setJmxEnabled(false);
        factory = new LettuceConnectionFactory(
                LettuceConnectionFactory.createRedisConfiguration(url),
                LettucePoolingClientConfiguration.builder().poolConfig(pool).build());
        factory.setPipeliningFlushPolicy(PipeliningFlushPolicy.flushOnClose());
        factory.setEagerInitialization(true);
        factory.start();
    }

    LettuceConnectionFactory factory() {
        return factory;
    }

    @Override
    public void close() {
        factory.destroy();
    }
}
