package dev.holdfast.benchmarks.report;

import static dev.holdfast.benchmarks.report.Target.Unit.TIMES;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ResultsFileTest {
    private static final String EARLIER = """
            ## Drain

            What it measures.

            <!-- drain -->
            Earlier drain
            <!-- /drain -->

            <!-- bulk -->
            Earlier bulk
            <!-- /bulk -->
            """;

    @Test
    void aRunReplacesOnlyTheTablesThatItMeasured(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("results.md"), EARLIER);

        new ResultsFile(file, 25, "Two cores.").update("drain", section("Drain", 0));

        assertThat(file).hasContent(EARLIER.replace("Earlier drain\n", """

                **On JDK 25**

                | Jobs/s |
                | ------ |
                | 20     |

                | Measure | Target      | Result | Verdict |
                | ------- | ----------- | ------ | ------- |
                | Speed   | at least 3x | 2.00x  | missed  |

                Two cores.

                """));
    }

    @Test
    void aScenarioThatTheFileLacksIsAddedOnce(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("results.md");

        new ResultsFile(file, 25, "First run.").update("replica", section("Waiting for replicas", 0));
        new ResultsFile(file, 25, "Second run.").update("replica", section("Waiting for replicas", 0));

        assertThat(Files.readString(file))
                .containsOnlyOnce("## Waiting for replicas")
                .contains("Second run.")
                .doesNotContain("First run.");
    }

    @Test
    void eachJdkKeepsItsOwnTablesWithTheNewestJdkFirst(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("results.md"), EARLIER);

        new ResultsFile(file, 17, "Old run on 17.").update("drain", section("Drain", 0));
        new ResultsFile(file, 25, "Run on 25.").update("drain", section("Drain", 0));
        new ResultsFile(file, 17, "New run on 17.").update("drain", section("Drain", 0));

        assertThat(Files.readString(file))
                .containsSubsequence(
                        "**On JDK 25**", "Run on 25.", "**On JDK 17**", "New run on 17.", "<!-- /drain -->")
                .containsOnlyOnce("**On JDK 17**")
                .contains("Earlier bulk")
                .doesNotContain("Old run");
    }

    @Test
    void aRunWithErrorsLeavesTheEarlierFigures(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("results.md"), EARLIER);

        new ResultsFile(file, 25, "Two cores.").update("drain", section("Drain", 1));

        assertThat(file).hasContent(EARLIER);
    }

    private static Section section(String title, long errors) {
        return new Section(title, new Table("Jobs/s").row("20"), List.of(Target.atLeast("Speed", 3, TIMES, 2)), errors);
    }
}
