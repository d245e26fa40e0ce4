package dev.holdfast.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.JobQueue;
import dev.holdfast.PermanentFailure;
import dev.holdfast.cli.command.ServerOptions;
import dev.holdfast.cli.command.StopSignal;
import dev.holdfast.cli.console.QuietOutput;
import dev.holdfast.cli.console.Terminal;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class PurgeQuestionTest {
    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void inARealTerminalPurgeAsksAndTakesOnlyWhatItCounted(@TempDir Path directory) throws IOException {
        JobQueue<String> queue = rig.queue("q");
        queue.enqueueAll(List.of("a", "b", "c"));

        Run run = rig.shell(directory, "mkfifo keys; script -qec 'holdfast purge q' /dev/null <>keys");
        run.awaitOutput("Purge 3 waiting jobs of 'q'? This cannot be undone. [y/N] ");
        queue.enqueueAll(Collections.nCopies(500, "later"));
        Files.writeString(directory.resolve("keys"), "y\n");

        assertThat(run.await().succeeded().out()).contains("3 purged");
        assertThat(rig.take("q")).hasSize(500).containsOnly("later");
    }

    @Test
    void deadPurgeAsksWithTheCountOfItsSelectionAndLeavesThoseThatDieMeanwhile() {
        bury("answered 402");
        bury("answered 402");
        String outage = bury("answered 503");

        Result byCause = typing("yes\n", () -> bury("answered 402"), "dead purge q --cause 402");
        Result byId = typing("Y\n", "dead purge q " + outage + " 0000000000000000");
        Result all = typing("y\n", () -> bury("last"), "dead purge q --all");

        assertThat(byCause.err()).contains("Purge 2 dead letters of 'q'?");
        assertThat(byCause.lines()).containsExactly("2 purged");
        assertThat(byId.err()).contains("Purge 1 dead letter of 'q'?", "1 id is not among the dead letters");
        assertThat(all.lines()).containsExactly("1 purged");
        assertThat(rig.run("dead list q").lines()).singleElement().asString().contains("last");
    }

    @Test
    void anyAnswerButYesPurgesNothing() {
        bury("dead");
        rig.queue("q").enqueue("waiting");

        for (String answer : List.of("\n", "n\n", "yesterday\n", "")) {
            for (String command : List.of("purge q", "dead purge q --all")) {
                Result declined = typing(answer, command);
                assertThat(declined.status()).isOne();
                assertThat(declined.err()).contains("Nothing was purged.");
            }
        }
        assertThat(rig.queue("q").stats().removed()).isZero();
    }

    @Test
    void nothingIsAskedWithYesOrOfARetryOrIfThereIsNothingToPurge() {
        bury("retried");
        assertThat(typing("", "dead retry q --all").lines()).containsExactly("1 retried");
        assertThat(typing("", "purge q --yes").lines()).containsExactly("1 purged");
        assertThat(typing("", "purge q").lines()).containsExactly("0 purged");
        bury("purged");
        assertThat(typing("", "dead purge q --all -y").lines()).containsExactly("1 purged");
    }

    private String bury(String error) {
        JobQueue<String> queue = rig.queue("q");
        String id = queue.enqueue("job").id();
        queue.claim(1, Duration.ZERO).get(0).fail(new PermanentFailure(error));
        return id;
    }

    private Result typing(String answer, String command) {
        return typing(answer, () -> {}, command);
    }

    /** Runs a command for a person who types an answer, after {@code meanwhile} has happened. */
    private Result typing(String answer, Runnable meanwhile, String command) {
        InputStream keys = new ByteArrayInputStream(answer.getBytes(UTF_8)) {
            @Override
            public synchronized int read(byte[] buffer, int offset, int length) {
                meanwhile.run();
                return super.read(buffer, offset, length);
            }
        };
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        Terminal terminal = new Terminal(keys, true, new QuietOutput(out, false), new QuietOutput(err, true));
        int status = new Cli(terminal, Map.of(ServerOptions.URL_VARIABLE, rig.url()), new StopSignal())
                .run(command.split(" "));
        return new Result(status, out.toString(UTF_8), err.toString(UTF_8));
    }
}
