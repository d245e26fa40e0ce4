package dev.holdfast.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.benchmarks.scenario.Scenario;
import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Shows that the benchmark still works. Speed depends on the machine, so none is asserted. */
class BenchmarkTest {
    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();

    @Test
    @Timeout(300)
    void everyScenarioRunsAndAccountsForEveryJob() {
        int status = run("--quick", "--bullmq-dir", "bullmq");

        assertThat(status).as("%s%n%s", out, err).isZero();
        // The environment and the targets have a heading each, too.
        assertThat(out.toString().lines().filter(line -> line.startsWith("### ")))
                .hasSize(Scenario.values().length + 2);
        assertThat(out.toString()).doesNotContain("NaN");
    }

    @Test
    void unknownScenarioIsAUsageErrorThatListsTheKnownOnes() {
        assertThat(run("sprint")).isEqualTo(2);
        assertThat(err.toString()).contains("sprint", "drain", "recovery");
    }

    private int run(String... arguments) {
        return Benchmark.commandLine()
                .setOut(new PrintWriter(out, true))
                .setErr(new PrintWriter(err, true))
                .execute(arguments);
    }
}
