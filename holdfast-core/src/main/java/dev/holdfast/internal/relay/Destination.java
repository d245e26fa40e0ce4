package dev.holdfast.internal.relay;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.holdfast.internal.util.Limits;
import java.net.URLDecoder;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where an item goes. As text it is {@code queue NAME} or {@code topic NAME KEY}.
 *
 * @param stream a topic's key, or null for a queue
 * @param isGuess whether Redis was down when the topic's key was to be looked up, so that {@code stream} is only the
 *     usual one. The text does not show this, since the outbox keeps rows in order only if their texts are equal.
 */
public record Destination(String name, @Nullable String stream, boolean isGuess) {
    private static final Pattern RESERVED = Pattern.compile("[%+ \\p{Cntrl}]");

    /** A relay reads the same few destinations in row after row. */
    private static final Map<String, Destination> PARSED = new ConcurrentHashMap<>();

    private static final int MOST_KEPT = 1_000;

    public Destination(String name, @Nullable String stream) {
        this(name, stream, false);
    }

    boolean isQueue() {
        return stream == null;
    }

    public Destination asGuess() {
        return new Destination(name, stream, true);
    }

    static Destination parse(String text) {
        Destination known = PARSED.get(text);
        if (known != null) {
            return known;
        }
        if (PARSED.size() >= MOST_KEPT) {
            PARSED.clear();
        }
        return PARSED.computeIfAbsent(text, Destination::parseAfresh);
    }

    private static Destination parseAfresh(String text) {
        String[] words = text.split(" ", -1);
        if (words.length == 2 && words[0].equals("queue")) {
            return new Destination(Limits.name("queue name", unescape(words[1])), null);
        }
        if (words.length == 3 && words[0].equals("topic")) {
            return new Destination(Limits.name("topic name", unescape(words[1])), Limits.redisKey(unescape(words[2])));
        }
        throw new IllegalArgumentException("The destination '" + text + "' names neither a queue nor a topic.");
    }

    @Override
    public String toString() {
        return stream == null ? "queue " + escape(name) : "topic " + escape(name) + " " + escape(stream);
    }

    private static String unescape(String word) {
        return URLDecoder.decode(word, UTF_8);
    }

    private static String escape(String word) {
        return RESERVED.matcher(word)
                .replaceAll(found ->
                        String.format(Locale.ROOT, "%%%02X", (int) found.group().charAt(0)));
    }
}
