package dev.holdfast.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.Holdfast;
import dev.holdfast.JobQueue;
import dev.holdfast.cli.format.Numbers;
import dev.holdfast.server.LocalServer;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class EnqueueTest {
    @RegisterExtension
    final Rig rig = new Rig();

    @TempDir
    Path directory;

    @Test
    void printsTheIdOfEachJobInOrder() {
        Result result = rig.run("enqueue q a b c");

        assertThat(rig.queue("q").claim(3, Duration.ZERO))
                .extracting(claim -> claim.job().id())
                .isEqualTo(result.lines());
        assertThat(result.err()).isEmpty();
    }

    @Test
    void argumentsThatLookLikeSyntaxArePayloads() throws IOException {
        String atFile = "@" + Files.writeString(directory.resolve("arguments"), "expanded");

        rig.run("enqueue q", atFile, "", "\"quoted\"", "${user.home}", "--", "--delay", "-", "--")
                .succeeded();

        assertThat(rig.take("q")).containsExactly(atFile, "", "\"quoted\"", "${user.home}", "--delay", "-", "--");
    }

    @Test
    void priorityAndDelayReachTheJob() {
        rig.run("enqueue q normal").succeeded();
        rig.run("enqueue q urgent --priority -5").succeeded();
        rig.run("enqueue q later --delay 1h").succeeded();

        assertThat(rig.take("q")).containsExactly("urgent", "normal");
        assertThat(rig.queue("q").stats().delayed()).isOne();
    }

    @Test
    void saysWhenAUniqueKeyKeptOrReplacedAJob() {
        Result first = rig.run("enqueue q one --unique-key k");
        Result kept = rig.run("enqueue q two --unique-key k");
        Result replaced = rig.run("enqueue q three --unique-key k --replace");

        assertThat(first.lines()).hasSize(1).isEqualTo(kept.lines()).isEqualTo(replaced.lines());
        assertThat(first.err()).isEmpty();
        assertThat(kept.err()).contains("kept");
        assertThat(replaced.err()).contains("replaced");
        assertThat(rig.take("q")).containsExactly("three");
    }

    @Test
    void fileOfSeveralBatchesArrivesWholeAndInOrder() throws IOException {
        List<String> lines = IntStream.range(0, 2_500).mapToObj(n -> "job " + n).toList();
        Path file = Files.write(directory.resolve("jobs"), lines);

        assertThat(rig.run("enqueue q --file", file.toString()).lines())
                .hasSize(2_500)
                .doesNotHaveDuplicates();
        assertThat(rig.take("q")).isEqualTo(lines);
    }

    @Test
    void badLineIsNamedAndAllBeforeItAreAdded() {
        Result result =
                rig.run(input("a\n\nb\n" + "x".repeat(11) + "\nc\n"), "enqueue q --file - --max-payload-bytes 10");

        assertThat(result.failedWith(1)).contains("line 4 of standard input", "10 bytes", "2 jobs were added");
        assertThat(result.out()).hasLineCount(2);
        assertThat(rig.take("q")).containsExactly("a", "b");
    }

    @Test
    void missingFileGetsOneLine() {
        String file = directory.resolve("missing").toString();

        assertThat(rig.run("enqueue q --file", file).failedWith(1)).contains("Cannot read " + file);
    }

    @Test
    void idlePipeDoesNotHoldJobsBack() throws IOException {
        Run run;
        try (PipedOutputStream producer = new PipedOutputStream()) {
            run = rig.start(new PipedInputStream(producer), new ByteArrayOutputStream(), false, "enqueue q --file -");
            producer.write("a\nunfinished".getBytes(UTF_8));
            producer.flush();

            run.awaitOutput("\n");
            assertThat(rig.take("q")).containsExactly("a");
        }
        assertThat(run.await().lines()).hasSize(2);
        assertThat(rig.take("q")).containsExactly("unfinished");
    }

    @Test
    void fullServerSaysHowManyWereAdded() {
        try (LocalServer server = LocalServer.start("--maxmemory", "4mb");
                Holdfast holdfast = Holdfast.connect(server.url())) {
            InputStream lines = input(("x".repeat(200) + "\n").repeat(50_000));

            Result result = rig.run(lines, "enqueue q --file - --redis " + server.url());

            JobQueue<String> queue = holdfast.queue("q", String.class);
            long stored = queue.stats().enqueued();
            assertThat(result.failedWith(1)).contains(Numbers.grouped(stored) + " jobs were added");
            assertThat(result.out().lines().count()).isPositive().isEqualTo(stored);
            assertThat(queue.audit().problems()).isEmpty();
        }
    }

    private static InputStream input(String text) {
        return new ByteArrayInputStream(text.getBytes(UTF_8));
    }
}
