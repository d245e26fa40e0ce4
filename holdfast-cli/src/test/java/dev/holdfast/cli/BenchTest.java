package dev.holdfast.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.server.LocalServer;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class BenchTest {
    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void benchPrintsItsFiguresAndRemovesOnlyItsOwnKeys() {
        rig.run("enqueue theirs x").succeeded();
        List<String> before = rig.redis().keys("*");

        Result result = rig.run("bench --jobs 100").succeeded();

        assertThat(result.out()).contains("Server: ", "enqueue in bulk", "drain", "enqueue singly", "100 samples");
        assertThat(rig.redis().keys("*")).containsExactlyInAnyOrderElementsOf(before);
    }

    @Test
    void claimBenchCountsJobsClaimsAndRequests() {
        List<String> lines =
                rig.run("bench claim --jobs 100 --rounds 2 --consumers 1").lines();

        assertThat(lines.subList(lines.size() - 3, lines.size()))
                .satisfiesExactly(
                        row -> assertThat(row).matches(" *1 +\\S+ +\\S+ +0.99% +1.0\\d +200 +0 +202 +\\S+ +0"),
                        row -> assertThat(row).matches(" *10 +\\S+ +\\S+ +9.09% +1.\\d\\d +200 +0 +22 +\\S+ +0"),
                        row -> assertThat(row).matches(" *50 +\\S+ +\\S+ +33.33% +1.\\d\\d +200 +0 +6 +\\S+ +0"));
        assertThat(rig.redis().dbsize()).isZero();
    }

    @Test
    void claimBenchSaysWhenRequestsCannotBeCounted() {
        try (LocalServer server =
                LocalServer.start("--user", "default", "on", "nopass", "~*", "&*", "+@all", "-info")) {
            Result result = rig.run("bench claim --jobs 20 --rounds 1 --redis " + server.url())
                    .succeeded();

            assertThat(result.out()).contains("unknown");
            assertThat(result.err()).contains("could not be counted");
        }
    }

    @Test
    void signalStopsTheBenchAndLeavesNoKey() throws Exception {
        Run run = rig.start("bench claim --rounds 1000");
        Rig.await("the first keys", () -> rig.redis().dbsize() > 0);

        assertThat(run.terminate().failedWith(1)).contains("Stopped");
        assertThat(rig.redis().keys("*")).isEmpty();
    }
}
