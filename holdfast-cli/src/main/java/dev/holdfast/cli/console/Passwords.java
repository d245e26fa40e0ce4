package dev.holdfast.cli.console;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Masks credentials in messages that quote what the user typed. It goes by the arguments themselves and not by a
 * pattern in the message, because a mistyped URL can hold any character and be in any position.
 */
final class Passwords {
    private static final String MASK = "***";

    /**
     * Also finds {@code sentinelPassword=}. All that follows is masked, since a password may hold a stray {@code &}.
     */
    private static final Pattern QUERY = Pattern.compile("(password=).*", Pattern.CASE_INSENSITIVE | Pattern.DOTALL);

    private final Map<String, String> masks = new ConcurrentHashMap<>();

    void findIn(String argument) {
        int colon = argument.indexOf(':');
        int at = argument.lastIndexOf('@');
        Matcher query = QUERY.matcher(argument);
        boolean inQuery = query.find();
        if (colon >= 0 && colon < at) {
            String opening = argument.startsWith("://", colon) ? "://" : ":";
            if (inQuery && query.start() < at) {
                // The @ may belong to either password, so no part of the rest is safe to show.
                masks.put(argument.substring(colon), opening + MASK);
                return;
            }
            masks.put(argument.substring(colon, at + 1), opening + MASK + "@");
        }
        if (inQuery) {
            masks.put(query.group(), query.group(1) + MASK);
        }
    }

    String hide(String message) {
        String hidden = message;
        for (Map.Entry<String, String> mask : masks.entrySet()) {
            hidden = hidden.replace(mask.getKey(), mask.getValue());
        }
        return hidden;
    }
}
