package dev.holdfast.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

@Execution(ExecutionMode.CONCURRENT)
class LocalSentinelTest {
    @Test
    void aKilledPrimaryIsReplacedAndComesBackAsAReplica() {
        try (LocalSentinel sentinel = LocalSentinel.start(1)) {
            LocalServer primary = sentinel.primary();
            LocalServer replica = sentinel.replicas().get(0);
            primary.call("SET", "key", "kept");
            sentinel.awaitHealthy();

            primary.kill();
            sentinel.awaitHealthy();
            assertThat(sentinel.primary()).isSameAs(replica);

            primary.restart();
            sentinel.awaitHealthy();
            assertThat(sentinel.replicas()).containsExactly(primary);
            assertThat(primary.call("GET", "key")).containsExactly("kept");
        }
    }

    @Test
    void rolesOutlastRestartsEvenOverTlsAndWithUsers(@TempDir Path folder) {
        ServerSettings forNodes = ServerSettings.of("--user", "app", "on", ">its \"own\"", "~app:*", "+@all")
                .password("secret")
                .tls(LocalCertificate.create(folder));
        try (LocalSentinel sentinel =
                LocalSentinel.start(1, forNodes, ServerSettings.of().password("another"))) {
            assertThat(sentinel.url()).matches("rediss-sentinel://(127.0.0.1:\\d+,?){3}#main");
            LocalServer former = sentinel.primary();

            LocalServer promoted = sentinel.failover();
            former.restart();
            sentinel.sentinels().get(0).restart();

            assertThat(former.call("ROLE")).startsWith("slave");
            sentinel.awaitHealthy();
            assertThat(sentinel.primary()).isSameAs(promoted).isNotSameAs(former);
            assertThat(former.call("AUTH", "app", "its \"own\"")).containsExactly("OK");
        }
    }
}
