package dev.holdfast.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

@Execution(ExecutionMode.CONCURRENT)
class LocalClusterTest {
    @Test
    void slotsMoveWithTheirKeysEvenOverTlsAndWithAPassword(@TempDir Path folder) {
        ServerSettings settings = ServerSettings.of().password("secret").tls(LocalCertificate.create(folder));
        try (LocalCluster cluster = LocalCluster.start(2, 0, settings)) {
            int slot = cluster.slotOf("{b}");
            LocalServer source = cluster.nodes().get(0);
            LocalServer target = cluster.nodes().get(1);
            assertThat(cluster.url())
                    .isEqualTo(source.url() + ",127.0.0.1:" + target.port())
                    .startsWith("rediss://");
            IntStream.range(0, 25).forEach(i -> source.call("SET", "{b}é" + i, "value"));

            cluster.moveSlots(slot - 1, slot + 1, target);

            assertThat(IntStream.rangeClosed(slot - 2, slot + 2).mapToObj(cluster::ownerOf))
                    .containsExactly(source, target, target, target, source);
            assertThat(target.call("DBSIZE")).containsExactly("25");
            assertThatThrownBy(() -> source.call("GET", "{b}é0")).hasMessageContaining("MOVED");
            assertThatIllegalArgumentException().isThrownBy(() -> cluster.moveSlot(LocalCluster.SLOTS, target));
        }
    }

    @Test
    void aKilledPrimaryIsReplacedAndComesBackAsAReplica() {
        try (LocalCluster cluster = LocalCluster.start(3, 1, ServerSettings.of())) {
            int slot = cluster.slotOf("key");
            LocalServer primary = cluster.ownerOf(slot);
            LocalServer replica = cluster.replicasOf(primary).get(0);
            primary.call("SET", "key", "kept");
            cluster.awaitHealthy();

            primary.kill();
            cluster.awaitHealthy();
            assertThat(cluster.ownerOf(slot)).isSameAs(replica);
            assertThat(replica.call("GET", "key")).containsExactly("kept");

            primary.restart();
            cluster.awaitHealthy();
            assertThat(cluster.replicasOf(replica)).containsExactly(primary);
            assertThat(cluster.primaries()).hasSize(3);
        }
    }
}
