package dev.holdfast.internal.util;

import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reduces the text of a failure to what it shares with others of its kind. */
public final class Fingerprints {
    private static final int LONGEST = 200;
    private static final String MASK = "*";

    private static final Pattern VARYING = Pattern.compile(
            String.join(
                    "|",
                    // These stay: 404 and 503 are different troubles, and "s3" and "utf8" are names.
                    "(?<kept>\\b(?:https?|smtp|status|code|error|errno|exit|signal)[ :=]{1,3}\\d{1,5}\\b|\\b[a-z]{1,3}\\d{1,2}\\b)",
                    "\\b\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}\\b",
                    "[\\w.+-]+@[\\w.-]*\\w",
                    "\\b[a-z_]*\\d\\w*"),
            Pattern.CASE_INSENSITIVE);

    /** The parts of a date, an address or a decimal. */
    private static final Pattern RUN_OF_MASKS = Pattern.compile("\\*(?:[-.,:/]\\*)+");

    private static final Pattern CLASS_NAME = Pattern.compile("^[\\w$]+(?:\\.[\\w$]+)+(?:: |$)");

    private Fingerprints() {}

    /** Returns the start of the first line, with a star for each number, id and e-mail address in its message. */
    public static String of(String error) {
        String line = start(error.lines().findFirst().orElse(""), 2 * LONGEST);
        int message =
                CLASS_NAME.matcher(line).results().mapToInt(MatchResult::end).sum();
        Matcher varying = VARYING.matcher(line.substring(message));
        String masked = varying.replaceAll(match -> varying.group("kept") == null ? MASK : "$0");
        return start(line.substring(0, message) + RUN_OF_MASKS.matcher(masked).replaceAll(MASK), LONGEST);
    }

    private static String start(String text, int codePoints) {
        return text.codePointCount(0, text.length()) <= codePoints
                ? text
                : text.substring(0, text.offsetByCodePoints(0, codePoints));
    }
}
