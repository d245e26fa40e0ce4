package dev.holdfast.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.holdfast.server.LocalServer;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class DoctorTest {
    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void exitsWithOneOnlyWhenTheServerIsSetUpToLoseJobs() throws IOException {
        try (LocalServer server = LocalServer.start("--appendonly", "yes")) {
            String there = " --redis " + server.url();
            rig.run("enqueue q a" + there).succeeded();

            assertThat(rig.run("doctor" + there).succeeded().out())
                    .contains("server 127.0.0.1:" + server.port(), "ok         eviction", "queue q")
                    .contains("WARNING    workers", "Fix: Start a worker");

            server.call("CONFIG", "SET", "maxmemory-policy", "allkeys-lru");
            Result result = rig.run("doctor --json" + there);

            assertThat(result.status()).isOne();
            assertThat(result.err()).contains("set up to lose jobs");
            assertThat(new ObjectMapper()
                            .readerFor(JsonNode.class)
                            .<JsonNode>readValues(result.out())
                            .readAll())
                    .filteredOn(finding -> finding.get("level").asText().equals("danger"))
                    .singleElement()
                    .satisfies(finding -> {
                        assertThat(finding.get("check").asText()).isEqualTo("eviction");
                        assertThat(finding.get("text").asText()).contains("allkeys-lru");
                        assertThat(finding.get("fix").asText()).contains("noeviction");
                    });
        }
    }
}
