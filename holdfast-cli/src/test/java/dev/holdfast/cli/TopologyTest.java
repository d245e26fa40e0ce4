package dev.holdfast.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.server.LocalCluster;
import dev.holdfast.server.LocalSentinel;
import dev.holdfast.server.LocalServer;
import dev.holdfast.server.ServerSettings;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class TopologyTest {
    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void aQueueIsSpreadOverAClusterAndWorkedFromThere() throws IOException {
        try (LocalCluster cluster = LocalCluster.start(3)) {
            String redis = "--redis " + cluster.url();
            assertThat(rig.run(redis + " configure q --partitions 3").lines()).contains("partitions     3");

            assertThat(rig.run(redis + " enqueue q a b c").lines())
                    .extracting(id -> id.substring(13))
                    .containsExactlyInAnyOrder("000", "001", "002");
            assertThat(rig.run(redis + " configure q --unset partitions").lines())
                    .contains("partitions     1");

            assertThat(rig.run(redis + " work q --drain -- awk 1").lines()).containsExactlyInAnyOrder("a", "b", "c");
            assertThat(rig.run(redis + " stats q --json")
                            .onlyJson()
                            .get("completed")
                            .asInt())
                    .isEqualTo(3);
            assertThat(rig.run(redis + " audit").lines()).containsExactly("queue q: clean");
            assertThat(rig.run(redis + " bench claim --jobs 50 --rounds 1")
                            .succeeded()
                            .out())
                    .contains("unknown")
                    .doesNotContain("Version unknown");
        }
    }

    @Test
    void payloadsReachTheReplicaOfAPrimaryThatSentinelsName() {
        ServerSettings forNodes = ServerSettings.of().password("hunter2");
        try (LocalSentinel sentinel =
                LocalSentinel.start(1, forNodes, ServerSettings.of().password("hunter3"))) {
            String redis = "--redis "
                    + sentinel.url().replace("://", "://:hunter2@").replace("#", "?sentinelPassword=hunter3#");

            assertThat(rig.run(redis + " enqueue q a b --replicas 1").lines()).hasSize(2);
            assertThat(rig.run(redis + " publish t a --replicas 1").lines()).hasSize(1);

            assertThat(sentinel.replicas().get(0).call("XLEN", "t")).containsExactly("1");
            assertThat(sentinel.primary().call("INFO", "commandstats").get(0)).contains("cmdstat_wait:");
            assertThat(rig.run(redis.replace("hunter3", "hunter4") + " stats").failedWith(1))
                    .doesNotContain("hunter");
            rig.run(redis + " audit").succeeded();
        }
    }

    @Test
    void noIdIsPrintedForAJobThatNoReplicaConfirmed() {
        Result result = rig.run("enqueue q a b --replicas 1");

        assertThat(result.failedWith(1)).contains("replica", "0 jobs were added, and the next 2 may have been");
        assertThat(result.out()).isEmpty();
        assertThat(rig.take("q")).containsExactly("a", "b");
    }

    @Test
    void aServerThatDeletesJobsGetsNoneUnlessThatIsAccepted() {
        try (LocalServer server = LocalServer.start("--maxmemory", "100mb", "--maxmemory-policy", "allkeys-lru")) {
            String there = " --redis " + server.url();

            assertThat(rig.run("enqueue q a" + there).failedWith(1))
                    .contains("allkeys-lru", "noeviction", "--accept-eviction");
            assertThat(rig.run("publish t a" + there).failedWith(1)).contains("allkeys-lru");
            rig.run("enqueue q b --accept-eviction" + there).succeeded();

            assertThat(rig.run("stats q --json" + there).succeeded().out()).contains("\"enqueued\":1,");
        }
    }

    @Test
    void fsyncIsRefusedBeforeAnythingIsAddedWhereThereIsNoAppendOnlyFile() {
        assertThat(rig.run("enqueue q a --fsync").failedWith(1)).containsAnyOf("7.2", "appendonly");
        assertThat(rig.run("publish t a --fsync --replicas 1").failedWith(1)).containsAnyOf("7.2", "appendonly");
        assertThat(rig.redis().dbsize()).isZero();
    }
}
