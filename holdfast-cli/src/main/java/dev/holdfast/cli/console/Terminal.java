package dev.holdfast.cli.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.holdfast.cli.format.Text;
import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * The standard streams. Results go to standard output and notes to standard error, as UTF-8 and with control
 * characters made harmless. It is safe for concurrent use.
 */
public final class Terminal {
    private static final String ERASE_LINE = "\r\033[K";
    private static final String ERASE_SCREEN = "\033[H\033[J";

    private final InputStream in;
    private final boolean keyboard;
    private final QuietOutput out;
    private final QuietOutput err;
    private final Passwords passwords = new Passwords();

    private final Object errLock = new Object();
    private volatile boolean statusShown;
    private boolean errMidLine;

    /**
     * Creates a terminal on the given streams.
     *
     * @param keyboard whether a person types the input
     */
    public Terminal(InputStream in, boolean keyboard, QuietOutput out, QuietOutput err) {
        this.in = in;
        this.keyboard = keyboard;
        this.out = out;
        this.err = err;
    }

    /** Returns the streams of this process. {@code System.out} is bypassed because it hides errors. */
    public static Terminal ofProcess() {
        return new Terminal(
                new FileInputStream(FileDescriptor.in),
                isScreen(0),
                new QuietOutput(new FileOutputStream(FileDescriptor.out), isScreen(1)),
                new QuietOutput(new FileOutputStream(FileDescriptor.err), isScreen(2)));
    }

    @SuppressWarnings("SystemConsoleNull") // Those versions are left out below.
    private static boolean isScreen(int descriptor) {
        try {
            String device = Files.readSymbolicLink(Path.of("/proc/self/fd/" + descriptor))
                    .toString();
            return device.startsWith("/dev/pts/") || device.startsWith("/dev/tty");
        } catch (IOException notLinux) {
            // The console cannot tell the streams apart, and JDK 22 to 24 have one even with no terminal.
            int jdk = Runtime.version().feature();
            return (jdk < 22 || jdk > 24) && System.console() != null;
        }
    }

    /** Keeps any password in these arguments out of all later notes. */
    public void hidePasswordsIn(List<String> arguments) {
        arguments.forEach(passwords::findIn);
    }

    /** Returns standard input. */
    public InputStream in() {
        return in;
    }

    /** Returns whether there is a person who can see a question and answer it. */
    public boolean canAsk() {
        return keyboard && (err.isScreen() || out.isScreen());
    }

    /** Asks a question, and returns whether the answer was yes. Any other answer is no, and so is the end of input. */
    public boolean confirm(String question) {
        clearStatus();
        QuietOutput screen = err.isScreen() ? err : out;
        screen.write(Text.escape(question) + " [y/N] ");
        screen.flush();
        try {
            String answer = new BufferedReader(new InputStreamReader(in, UTF_8)).readLine();
            if (answer == null) {
                screen.write("\n");
                screen.flush();
            }
            return answer != null && answer.strip().matches("(?i)y|yes");
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot read the answer: " + e.getMessage() + ".", e);
        }
    }

    /** Adds a line of results. It may wait in a buffer until {@link #flush()}. */
    public void print(String line) {
        if (out.isScreen()) {
            clearStatus();
        }
        out.write(Text.escape(line) + "\n");
        if (out.isScreen()) {
            flush();
        }
    }

    /**
     * Sends the results so far.
     *
     * @throws UncheckedIOException if results were lost for any other reason than that their reader has gone
     */
    public void flush() {
        out.flush();
        out.failure().ifPresent(e -> {
            throw new UncheckedIOException("Cannot write to standard output: " + e.getMessage() + ".", e);
        });
    }

    /** Empties the screen, if results go to one. */
    public void clearScreen() {
        if (out.isScreen()) {
            out.write(ERASE_SCREEN);
        }
    }

    /** Returns whether results still have somewhere to go. They do not once {@code head} has seen enough. */
    public boolean isOutputOpen() {
        return out.isOpen();
    }

    /** Returns whether results go to a person's screen. */
    public boolean isOutputOnScreen() {
        return out.isScreen();
    }

    /** Returns a writer for help texts, which are ours and may be styled. */
    public PrintWriter helpWriter() {
        return new PrintWriter(new StringWriter() {
            @Override
            public void flush() {
                out.write(toString());
                getBuffer().setLength(0);
            }
        });
    }

    /** Writes a line to standard error, after the results so far. */
    public void note(String line) {
        out.flush();
        synchronized (errLock) {
            clearStatus();
            writeErr((errMidLine ? "\n" : "") + "holdfast: " + Text.escape(passwords.hide(line)) + "\n");
            errMidLine = false;
        }
    }

    /** Passes another program's output on as it is, and returns whether it could be written. */
    public boolean passOutput(byte[] bytes) {
        out.write(bytes);
        out.flush();
        return out.isOpen();
    }

    /** Passes another program's error output on as it is. */
    public void passError(byte[] bytes) {
        synchronized (errLock) {
            clearStatus();
            err.write(bytes);
            err.flush();
            errMidLine = bytes[bytes.length - 1] != '\n';
        }
    }

    /** Shows a line that the next output replaces, if errors go to a screen. */
    void showStatus(String line) {
        synchronized (errLock) {
            if (err.isScreen() && !errMidLine) {
                writeErr(ERASE_LINE + Text.escape(line));
                statusShown = true;
            }
        }
    }

    void clearStatus() {
        synchronized (errLock) {
            if (statusShown) {
                writeErr(ERASE_LINE);
                statusShown = false;
            }
        }
    }

    private void writeErr(String text) {
        err.write(text);
        err.flush();
    }
}
