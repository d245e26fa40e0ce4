package dev.holdfast.support;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.Holdfast;
import dev.holdfast.Source;
import dev.holdfast.Topic;
import dev.holdfast.server.LocalCluster;
import dev.holdfast.server.LocalServer;
import dev.holdfast.testsupport.FaultProxy;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.api.sync.RedisCommands;
import io.lettuce.core.cluster.RedisClusterClient;
import io.lettuce.core.cluster.api.sync.RedisClusterCommands;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Gives each test a server of its own, or a cluster if its class is {@link OnCluster}, and ends the test with an audit
 * of every queue and group on it.
 */
public final class TestRedis implements BeforeEachCallback, AfterEachCallback {
    private static final RedisClient LETTUCE = RedisClient.create();

    private final String[] settings;
    private final Deque<AutoCloseable> resources = new ArrayDeque<>();
    private LocalServer server;
    private PooledCluster pooled;
    private Holdfast holdfast;
    private RedisCommands<String, String> commands;
    private RedisClusterCommands<String, String> routedCommands;
    private FaultProxy proxy;
    private String expectedProblem;

    /** Takes further arguments for the server. */
    public TestRedis(String... settings) {
        this.settings = settings.clone();
    }

    @Override
    public void beforeEach(ExtensionContext context) {
        if (context.getRequiredTestClass().isAnnotationPresent(OnCluster.class)) {
            pooled = PooledCluster.take();
        } else {
            server = LocalServer.start(settings);
        }
    }

    public String url() {
        return pooled == null ? server.url() : cluster().url();
    }

    public LocalCluster cluster() {
        return pooled.cluster();
    }

    public LocalServer server() {
        return server;
    }

    /** Returns the test's client, with default settings. */
    public Holdfast holdfast() {
        if (holdfast == null) {
            holdfast = connect(builder -> builder);
        }
        return holdfast;
    }

    /** Returns another client, which is closed after the test. */
    public Holdfast connect(UnaryOperator<Holdfast.Builder> settings) {
        return closeLater(settings.apply(Holdfast.builder().url(url())).build());
    }

    /** Returns a proxy in front of the server. */
    public FaultProxy proxy() {
        if (proxy == null) {
            proxy = closeLater(FaultProxy.to(server.port()));
        }
        return proxy;
    }

    /** Returns a way to the server or the cluster that the test can cut. */
    public Lifeline lifeline() {
        return pooled == null ? Lifeline.through(proxy()) : Lifeline.asUserOf(cluster());
    }

    /** As {@link #commands()}, but on a cluster too, where each command goes to the node that has its key. */
    public synchronized RedisClusterCommands<String, String> routedCommands() {
        if (pooled == null) {
            return commands();
        }
        if (routedCommands == null) {
            String seed = cluster().nodes().get(0).url();
            routedCommands = closeLater(RedisClusterClient.create(LETTUCE.getResources(), seed))
                    .connect()
                    .sync();
        }
        return routedCommands;
    }

    /** Returns plain commands, as another program would send them. */
    public synchronized RedisCommands<String, String> commands() {
        if (commands == null) {
            commands = newConnection().sync();
        }
        return commands;
    }

    /** Returns a connection for a command that would hold up {@link #commands()}. */
    public StatefulRedisConnection<String, String> newConnection() {
        return closeLater(LETTUCE.connect(RedisURI.create(server.url())));
    }

    public Instant serverTime() {
        List<String> time = commands().time();
        return Instant.ofEpochSecond(Long.parseLong(time.get(0)), Long.parseLong(time.get(1)) * 1_000);
    }

    /** Waits until the clock that leases and delays go by has moved on this far. */
    public void awaitServerTime(Duration time) {
        Instant until = serverTime().plus(time);
        Waits.eventually().pollInSameThread().until(() -> serverTime().isAfter(until));
    }

    /** Returns a number that grows with every change to the server's data. */
    public long writeCount() {
        String info = commands().info("persistence");
        return Long.parseLong(info.replaceFirst("(?s).*rdb_changes_since_last_save:(\\d+).*", "$1"));
    }

    public <C extends AutoCloseable> C closeLater(C resource) {
        resources.push(resource);
        return resource;
    }

    /** Makes the closing audit demand a problem that holds this text, for a test that damages the data on purpose. */
    public void expectAuditProblem(String text) {
        expectedProblem = text;
    }

    @Override
    public void afterEach(ExtensionContext context) throws Exception {
        boolean passed = false;
        try {
            while (!resources.isEmpty()) {
                resources.pop().close();
            }
            if (context.getExecutionException().isEmpty()) {
                checkAudit();
                passed = true;
            }
        } finally {
            release(passed);
        }
    }

    private void checkAudit() {
        List<String> problems = audit(url());
        if (expectedProblem == null) {
            assertThat(problems).as("the closing audit").isEmpty();
        } else {
            assertThat(problems).as("the closing audit").anyMatch(problem -> problem.contains(expectedProblem));
        }
    }

    private void release(boolean reusable) {
        if (pooled == null) {
            server.close();
        } else if (reusable) {
            pooled.giveBack();
        } else {
            pooled.close();
        }
    }

    private static List<String> audit(String url) {
        try (Holdfast auditor = Holdfast.connect(url)) {
            Stream<Source<byte[]>> queues =
                    auditor.queueNames().stream().map(name -> auditor.queue(name, byte[].class));
            Stream<Source<byte[]>> groups = auditor.topicNames().stream()
                    .map(name -> auditor.topic(name, byte[].class))
                    .filter(Topic::exists)
                    .flatMap(topic -> topic.groupNames().stream().flatMap(name -> topic.findGroup(name).stream()));
            return Stream.concat(queues, groups)
                    .flatMap(source -> source.audit().problems().stream())
                    .toList();
        }
    }
}
