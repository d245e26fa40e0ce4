package dev.holdfast.cli.invocation;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.holdfast.cli.format.Text;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Text on its way between Java and the operating system. The JVM converts it by the locale, and under the C locale of
 * containers and cron it silently replaces everything that is not ASCII.
 */
public final class NativeText {
    /** The advice that goes with text that the locale cannot carry. */
    public static final String FIX = "Run holdfast in a UTF-8 locale, for instance with LC_ALL=C.UTF-8.";

    private static final char REPLACEMENT = 0xfffd;
    private static final Path RAW_ARGUMENTS = Path.of("/proc/self/cmdline");

    private NativeText() {}

    /**
     * Returns the program's arguments, with those that the JVM could not decode read again as UTF-8.
     *
     * @throws IllegalArgumentException if an argument cannot be read without damage
     */
    public static List<String> arguments(String[] decoded) {
        if (Stream.of(decoded).allMatch(argument -> argument.indexOf(REPLACEMENT) < 0)) {
            return List.of(decoded);
        }
        List<byte[]> raw = rawArguments(decoded.length);
        List<String> arguments = new ArrayList<>();
        for (int i = 0; i < decoded.length; i++) {
            Optional<String> text = Text.fromUtf8(raw.get(i));
            Usage.check(
                    text.isPresent(),
                    "Argument " + (i + 1) + " is not UTF-8. A payload of other bytes can be given with --file.");
            arguments.add(text.orElseThrow());
        }
        return arguments;
    }

    /** Returns the bytes of the last {@code count} arguments of this process. Those before them are the JVM's. */
    private static List<byte[]> rawArguments(int count) {
        String unreadable = "An argument holds characters that this locale cannot read. " + FIX;
        try {
            // Latin-1 maps each byte to one character, and each argument ends with a NUL.
            List<String> all =
                    List.of(Files.readString(RAW_ARGUMENTS, ISO_8859_1).split("\0", -1));
            int end = all.size() - 1;
            Usage.check(end > count, unreadable);
            return all.subList(end - count, end).stream()
                    .map(argument -> argument.getBytes(ISO_8859_1))
                    .toList();
        } catch (IOException notLinux) {
            throw new IllegalArgumentException(unreadable, notLinux);
        }
    }

    /** Returns whether text reaches the operating system intact as a file name, an argument or a variable. */
    public static boolean survives(String text) {
        Charset locale = Charset.forName(System.getProperty("sun.jnu.encoding", "UTF-8"));
        return locale.newEncoder().canEncode(text);
    }
}
