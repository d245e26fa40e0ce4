package dev.holdfast.cli;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.holdfast.ClaimOptions;
import dev.holdfast.JobOptions;
import dev.holdfast.JobQueue;
import dev.holdfast.PermanentFailure;
import dev.holdfast.QueueOptions;
import dev.holdfast.RetryPolicy;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ExportTest {
    private static final byte[] BINARY = {(byte) 0xff, 0, '\n', 27};

    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void payloadsOptionsFailuresAndStatesSurviveARoundTrip() throws IOException {
        JobQueue<byte[]> queue = rig.holdfast().queue("from", byte[].class);
        JobOptions rich = JobOptions.defaults()
                .priority(-7)
                .uniqueKey("ü\n")
                .holdUniqueFor(Duration.ofMinutes(1))
                .orderKey("k")
                .maxAttempts(4)
                .timeout(Duration.ofSeconds(3))
                .keepResult(Duration.ofHours(1))
                .expiresAfter(Duration.ofDays(2))
                .header("trace", "\"1\"");
        ClaimOptions slowRetry =
                ClaimOptions.defaults().retry(RetryPolicy.exponential(Duration.ofHours(1), Duration.ofHours(2)));
        queue.enqueue(BINARY, rich);
        queue.claim(1, Duration.ZERO).get(0).fail(new PermanentFailure("for good"));
        queue.enqueue(bytes("in backoff"), rich);
        queue.claim(1, Duration.ZERO, slowRetry).get(0).fail(new IOException("not now"));
        queue.enqueueAll(
                List.of(bytes("blocked 1"), bytes("blocked 2")),
                JobOptions.defaults().orderKey("k"));
        queue.enqueueAll(List.of(BINARY, new byte[0], bytes("\ufeff😀\r\n\u2028\033[0m")));
        queue.enqueue(bytes("later"), JobOptions.defaults().delay(Duration.ofDays(1)));
        Result export = rig.run("export from");

        assertThat(importInto("to", bytes(export.succeeded().out())).lines()).hasSize(8);

        assertThat(lasting(rig.run("export to"))).isEqualTo(lasting(export));
        assertThat(jobsOf(export))
                .extracting(job -> job.get("state").asText())
                .containsExactly("ready", "ready", "ready", "delayed", "delayed", "blocked", "blocked", "dead");
        JobQueue<byte[]> copy = rig.holdfast().queue("to", byte[].class);
        assertThat(copy.claim(1, Duration.ZERO).get(0).job().payload()).isEqualTo(BINARY);
        assertThat(rig.run("dead list to --json").onlyJson().get("error").asText())
                .contains("for good");
        rig.run("dead retry to --all").succeeded();
    }

    @Test
    void jobsThatFallDueDuringAnExportAreEachInItOnce() throws IOException {
        List<String> millis =
                IntStream.range(0, 5_000).mapToObj(Integer::toString).toList();
        rig.queue("from")
                .enqueueAll(millis, delay -> JobOptions.defaults().delay(Duration.ofMillis(Long.parseLong(delay))));

        assertThat(jobsOf(rig.run("export from").succeeded()))
                .extracting(job -> job.get("payload").asText())
                .containsExactlyInAnyOrderElementsOf(millis);
    }

    @Test
    void runningJobWaitsAgainAheadOfItsKeyOrGivesWayToItsReplacement() {
        JobQueue<String> queue = rig.queue("from");
        JobOptions latest = JobOptions.defaults().uniqueKey("u").onDuplicate(JobOptions.OnDuplicate.REPLACE);
        queue.enqueueAll(List.of("first", "second"), JobOptions.defaults().orderKey("k"));
        queue.enqueue("old", latest);
        queue.claim(2, Duration.ZERO);
        queue.enqueue("new", latest);

        importInto("to", bytes(rig.run("export from").succeeded().out())).succeeded();

        assertThat(rig.take("to")).containsExactly("first", "new", "second");
    }

    @Test
    void manyPagesKeepTheirOrder() throws IOException {
        List<String> payloads =
                IntStream.range(0, 2_100).mapToObj(Integer::toString).toList();
        rig.queue("from").enqueueAll(payloads);
        rig.run("enqueue from later --delay 1h").succeeded();

        importInto("to", bytes(rig.run("export from --state ready").succeeded().out()))
                .succeeded();

        assertThat(jobsOf(rig.run("export to")))
                .extracting(job -> job.get("payload").asText())
                .isEqualTo(payloads);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void exportOfAQueueThatMovesUnderItFailsAndIsRefused(boolean onlyChangesPlace) {
        String id = rig.run("enqueue q a b").lines().get(1);
        ByteArrayOutputStream busy = new ByteArrayOutputStream() {
            @Override
            public void flush() {
                if (!toString(UTF_8).contains("payload")) {
                    return;
                }
                if (onlyChangesPlace) {
                    rig.queue("q").changePriority(id, -1);
                } else {
                    rig.take("q");
                }
            }
        };

        Result result = rig.start(InputStream.nullInputStream(), busy, false, "export q")
                .await();

        assertThat(result.failedWith(1)).contains("Pause the queue");
        assertThat(importInto("to", bytes(result.out())).failedWith(1)).contains("cut short");
    }

    @Test
    void fileMayBeSavedAsEditorsAndOtherToolsDo() {
        String lines = "{\"payload\":\"é\",\"orderKey\":null}\r\n\r\n{\"payload\":\"b\",\"priority\":1.0}";
        String array = "[\n {\n  \"payload\": \"é\"\n },\n {\"payload\": \"b\"}, {\"state\": \"completed\"}\n]\n";

        for (byte[] file : List.of(bytes("\ufeff" + lines), lines.getBytes(UTF_16), bytes(array))) {
            importInto("q", file).succeeded();

            assertThat(rig.take("q")).containsExactly("é", "b");
        }
    }

    @Test
    void exportThatIsCutAnywhereAddsNothing(@TempDir Path directory) throws IOException {
        rig.queue("from").configure(QueueOptions.defaults().maxActive(3));
        rig.queue("from").enqueueAll(List.of("é", "b"));
        byte[] whole = bytes(rig.run("export from").succeeded().out());
        Path file = directory.resolve("cut.jsonl");
        List<String> keys = rig.redis().keys("*");

        for (int length = 1; length < whole.length - 1; length++) {
            if (whole[length] == '\n' || whole[length - 1] == '\n' || whole[length] < 0 || length % 101 == 1) {
                byte[] cut = Arrays.copyOf(whole, length);
                Result result = length % 2 == 0
                        ? importInto("to", cut)
                        : rig.run("import to --file", Files.write(file, cut).toString());
                assertThat(result.failedWith(1)).contains("Nothing was imported", "cut short");
            }
        }

        assertThat(rig.redis().keys("*")).containsExactlyInAnyOrderElementsOf(keys);
    }

    @Test
    void exportThatFailsBeforeItsFirstJobIsRefusedToo() {
        rig.queue("from").enqueue("a");
        rig.redis().set("holdfast:{from}:dead", "of the wrong type");
        Result export = rig.run("export from");
        rig.redis().del("holdfast:{from}:dead");

        export.failedWith(1);
        assertThat(importInto("to", bytes(export.out())).failedWith(1)).contains("cut short");
    }

    @Test
    void emptyPipeIsRefusedButAnEmptyFileOrQueueIsNot(@TempDir Path directory) throws IOException {
        Path empty = Files.createFile(directory.resolve("empty.jsonl"));

        assertThat(importInto("to", new byte[0]).failedWith(1)).contains("standard input is empty");
        assertThat(rig.run("import to --file", empty.toString()).lines()).isEmpty();
        assertThat(importInto("to", bytes(rig.run("export unused").out())).lines())
                .isEmpty();
    }

    @Test
    void exportMayBeFilteredByJobOrJoinedWithAnother() {
        rig.queue("from").enqueueAll(List.of("kept", "spam"));
        List<String> lines = rig.run("export from").lines();
        Map<Stream<String>, List<String>> files = Map.of(
                lines.stream().filter(line -> !line.contains("spam")), List.of("kept"),
                lines.stream().filter(line -> line.contains("from")), List.of("kept", "spam"),
                lines.stream().skip(2), List.of("spam"),
                Stream.concat(lines.stream(), lines.stream()), List.of("kept", "kept", "spam", "spam"));

        files.forEach((file, expected) -> {
            importInto("to", bytes(file.collect(Collectors.joining("\n")))).succeeded();

            assertThat(rig.take("to")).containsExactlyInAnyOrderElementsOf(expected);
        });
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            hello                                         | not well-formed JSON
            {"payload":"a                                 | cut short
            {"payload":"a","payload":"b"}                 | names a field twice
            "a"                                           | not a JSON object
            {"id":"1"}                                    | it has no 'payload'
            {"payload":{"to":"a"}}                        | its 'payload' must be a string
            {"payload":"\\ud800"}                         | surrogate
            {"payload":"!","payloadEncoding":"base64"}    | not Base64
            {"payload":"a","priorty":1}                   | unknown field 'priorty'
            {"payload":"a","priority":3000000000}         | its 'priority' must be a whole number
            {"payload":"a","state":"paused"}              | its 'state' must be
            {"payload":"a","dueAt":"2030-01-31 09:00"}    | its 'dueAt' must be an instant
            {"payload":"a","attempts":-1}                 | attempts must not be negative
            {"payload":"a","holdUniqueFor":5}             | needs a 'uniqueKey'
            {"payload":"a","replace":true}                | needs a 'uniqueKey'
            {"payload":"a","idempotencyKey":""}           | idempotencyKey must have 1 to 512 bytes
            {"payload":"a","score":"high"}                | its 'score' must be a number
            {"option":"maxActive","code":"0"}             | its 'code' is not as an export writes it
            {"option":"colour","code":"red"}              | its 'option' is not as an export writes it
            {"hold":"k","until":"soon"}                   | its 'until' is not as an export writes it
            {"schedule":"s","entry":"{}","template":""}   | its 'template' is not as an export writes it
            {"export":"middle"}                           | its 'export' must be
            {"payload":"12345678901"}                     | --max-payload-bytes
            """)
    void badLineIsNamedAndNothingIsImported(String line, String problem) {
        InputStream file = new ByteArrayInputStream(bytes("{\"payload\":\"good\"}\n" + line));

        Result result = rig.run(file, "import q --max-payload-bytes 10");

        assertThat(result.failedWith(1)).contains("Nothing was imported", "line 2 ", problem);
        assertThat(rig.redis().dbsize()).isZero();
    }

    private Result importInto(String queue, byte[] file) {
        return rig.run(new ByteArrayInputStream(file), "import " + queue);
    }

    /** Returns the jobs without what a new queue gives them afresh. */
    private static List<ObjectNode> lasting(Result export) throws IOException {
        return jobsOf(export).stream()
                .map(job -> job.remove(List.of("id", "source")))
                .toList();
    }

    private static List<ObjectNode> jobsOf(Result export) throws IOException {
        return export.json().stream()
                .filter(line -> line.has("payload"))
                .map(ObjectNode.class::cast)
                .toList();
    }

    private static byte[] bytes(String text) {
        return text.getBytes(UTF_8);
    }
}
