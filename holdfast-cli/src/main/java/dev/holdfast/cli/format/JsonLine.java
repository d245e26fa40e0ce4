package dev.holdfast.cli.format;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import java.util.List;
import java.util.StringJoiner;

/** A JSON object on one line, with its fields in the order in which they are put. It starts no object mapper. */
public final class JsonLine {
    private final StringJoiner fields = new StringJoiner(",", "{", "}");

    /** Adds a string. */
    public JsonLine put(String name, String value) {
        return add(name, quote(value));
    }

    /** Adds a whole number. */
    public JsonLine put(String name, long value) {
        return add(name, Long.toString(value));
    }

    /** Adds a number. JSON has no infinities, so they become the strings {@code "inf"} and {@code "-inf"}. */
    public JsonLine put(String name, double value) {
        return Double.isFinite(value) ? add(name, Numbers.score(value)) : put(name, Numbers.score(value));
    }

    /** Adds true or false. */
    public JsonLine put(String name, boolean value) {
        return add(name, Boolean.toString(value));
    }

    /** Adds an object. */
    public JsonLine put(String name, JsonLine value) {
        return add(name, value.toString());
    }

    /** Adds an array of strings. */
    public JsonLine put(String name, List<String> values) {
        return add(
                name,
                "[" + String.join(",", values.stream().map(JsonLine::quote).toList()) + "]");
    }

    private JsonLine add(String name, String json) {
        fields.add(quote(name) + ":" + json);
        return this;
    }

    private static String quote(String text) {
        StringBuilder quoted = new StringBuilder("\"");
        JsonStringEncoder.getInstance().quoteAsString(text, quoted);
        return quoted.append('"').toString();
    }

    @Override
    public String toString() {
        return fields.toString();
    }
}
