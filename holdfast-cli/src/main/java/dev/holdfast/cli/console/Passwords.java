package dev.holdfast.cli.console;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Masks credentials in messages that quote what the user typed. It goes by the arguments themselves and not by a
 * pattern in the message, because a mistyped URL can hold any character and be in any position.
 */
final class Passwords {
    private static final String MASK = "***";
    private static final String QUERY = "password=";

    private final Map<String, String> masks = new ConcurrentHashMap<>();

    void findIn(List<String> arguments) {
        arguments.forEach(this::findIn);
    }

    private void findIn(String argument) {
        int colon = argument.indexOf(':');
        int at = argument.lastIndexOf('@');
        if (colon >= 0 && colon < at) {
            String opening = argument.startsWith("://", colon) ? "://" : ":";
            masks.put(argument.substring(colon, at + 1), opening + MASK + "@");
        }
        int query = argument.indexOf(QUERY);
        if (query >= 0) {
            masks.put(argument.substring(query), QUERY + MASK);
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
