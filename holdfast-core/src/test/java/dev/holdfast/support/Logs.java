package dev.holdfast.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Keeps the lines that are logged during a test. Those of tests that run alongside are among them, so a test should ask
 * by something of its own, such as a port or a job's id.
 */
public final class Logs implements BeforeEachCallback, AfterEachCallback {
    private static final Set<Logs> LISTENING = ConcurrentHashMap.newKeySet();

    static {
        System.setErr(new PrintStream(new Tap(System.err), true, UTF_8));
    }

    private final Queue<String> lines = new ConcurrentLinkedQueue<>();

    @Override
    public void beforeEach(ExtensionContext context) {
        LISTENING.add(this);
    }

    @Override
    public void afterEach(ExtensionContext context) {
        LISTENING.remove(this);
    }

    /** Returns the lines so far that hold all of these texts. */
    public List<String> containing(String... texts) {
        return lines.stream()
                .filter(line -> Stream.of(texts).allMatch(line::contains))
                .toList();
    }

    /** Waits for a line that holds all of these texts. */
    public String await(String... texts) {
        return Waits.eventually()
                .alias("a log line with " + List.of(texts))
                .until(() -> containing(texts), found -> !found.isEmpty())
                .get(0);
    }

    /** Passes lines on, and copies them to the tests that listen. Its print stream lets one thread in at a time. */
    private static final class Tap extends OutputStream {
        private final PrintStream original;
        private final ByteArrayOutputStream line = new ByteArrayOutputStream();

        Tap(PrintStream original) {
            this.original = original;
        }

        @Override
        public void write(int next) {
            if (next != '\n') {
                line.write(next);
                return;
            }
            String text = line.toString(UTF_8);
            line.reset();
            original.println(text);
            LISTENING.forEach(logs -> logs.lines.add(text));
        }
    }
}
