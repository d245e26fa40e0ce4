package dev.holdfast.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.Holdfast;
import dev.holdfast.JobQueue;
import dev.holdfast.server.LocalServer;
import java.io.BufferedReader;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.Timeout.ThreadMode;

/** Follows docs/getting-started.md: the program is run from its source file, in a process of its own. */
class FirstJobTest {

    @Test
    @Timeout(value = 120, threadMode = ThreadMode.SEPARATE_THREAD)
    void theFirstProgramRunsItsJobAndThenWaitsForMore() throws Exception {
        try (LocalServer server = LocalServer.start();
                Holdfast holdfast = Holdfast.connect(server.url())) {
            JobQueue<String> emails = holdfast.queue("emails", String.class);
            Process program = new ProcessBuilder(
                            Path.of(System.getProperty("java.home"), "bin", "java")
                                    .toString(),
                            "-cp",
                            System.getProperty("java.class.path"),
                            "src/main/java/dev/holdfast/examples/FirstJob.java",
                            server.url())
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
            try (BufferedReader printed = program.inputReader(UTF_8)) {
                assertThat(printed.readLine()).isEqualTo("Sent Welcome at attempt 2");
                emails.enqueue("{\"to\":\"b@example.com\",\"subject\":\"Tips\"}");
                assertThat(printed.readLine()).isEqualTo("Sent Tips at attempt 2");
            } finally {
                program.destroy();
                program.waitFor();
            }
            assertThat(emails.stats().completed()).isEqualTo(2);
            assertThat(emails.audit().problems()).isEmpty();
        }
    }
}
