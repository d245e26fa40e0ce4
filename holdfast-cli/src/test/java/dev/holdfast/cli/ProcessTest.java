package dev.holdfast.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.QueueStats;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** What only a real process can show: signals, pipes, locales and exit statuses. */
class ProcessTest {
    @RegisterExtension
    final Rig rig = new Rig();

    @TempDir
    Path directory;

    @Test
    void sigtermLetsRunningJobsFinishAndStartsNoMore() throws Exception {
        rig.run("enqueue q a b").succeeded();

        Result result = rig.shell(directory, "holdfast work q --concurrency 1 -- sh -c 'kill $PPID; sleep 1; cat'")
                .await();

        assertThat(result).isEqualTo(new Result(0, "a", ""));
        assertThat(rig.take("q")).containsExactly("b");
    }

    @Test
    void ctrlCReachesTheProgramsTooAndSpendsNoAttempt() throws Exception {
        rig.run("enqueue q a b c").succeeded();
        Run run = rig.shell(directory, "exec holdfast work q --max-attempts 1 -- perl -e '$| = 1; print 1; sleep 600'");
        run.awaitOutput("111");

        assertThat(run.pressCtrlC().succeeded().err()).isEmpty();

        assertThat(rig.run("work q --drain -- printenv HOLDFAST_ATTEMPT").lines())
                .containsExactly("1", "1", "1");
    }

    @Test
    void closedPipeNeitherCutsALoadShortNorMakesNoise() throws IOException {
        Result result = rig.shell(directory, "seq 30000 | holdfast enqueue q --file - | head -n 1")
                .await();

        assertThat(result.lines()).hasSize(1);
        assertThat(result.err()).isEmpty();
        assertThat(rig.queue("q").stats().ready()).isEqualTo(30_000);
    }

    @Test
    void closedPipeStopsAWorkerQuietlyAndHarmsNoJob() throws IOException {
        rig.queue("q").enqueueAll(Collections.nCopies(1_000, "line\n"));

        Result result = rig.shell(directory, "holdfast work q --max-attempts 1 -- cat | head -n 1")
                .await();

        assertThat(result).isEqualTo(new Result(0, "line\n", ""));
        QueueStats stats = rig.queue("q").stats();
        assertThat(stats.dead() + stats.active()).isZero();
        assertThat(stats.ready()).isPositive();
    }

    @Test
    void closedPipeEndsAProgramThatWouldWriteForEver() throws IOException {
        rig.run("enqueue q x").succeeded();

        Result result = rig.shell(directory, "holdfast work q --max-attempts 1 -- yes | head -n 1")
                .await();

        assertThat(result).isEqualTo(new Result(0, "y\n", ""));
        assertThat(rig.queue("q").stats().dead()).isZero();
    }

    @Test
    void slowReaderLosesNoOutput() throws IOException {
        rig.run("enqueue q x").succeeded();

        Result result = rig.shell(
                        directory,
                        "holdfast work q --drain -- sh -c 'head -c 100000 /dev/zero; touch ended'"
                                + " | (until [ -e ended ]; do sleep 0.05; done; sleep 1.5; wc -c)")
                .await();

        assertThat(result.succeeded().out().strip()).isEqualTo("100000");
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void fullDiskIsAFailureAndNotAClosedPipe() throws IOException {
        rig.run("enqueue q x").succeeded();

        Result result = rig.shell(directory, "holdfast work q --drain -- cat > /dev/full")
                .await();

        assertThat(result.failedWith(1)).contains("Cannot write to standard output");
        assertThat(rig.run("work q --drain -- cat").lines()).containsExactly("x");
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void argumentThatTheJvmGarbledIsRefused() throws IOException {
        Result result = rig.shell(directory, "LC_ALL=C holdfast enqueue q $'caf\\xc3\\xa9'")
                .await();

        assertThat(result.failedWith(2)).contains("Argument 3", "LC_ALL=C.UTF-8");
        assertThat(rig.redis().dbsize()).isZero();
    }
}
