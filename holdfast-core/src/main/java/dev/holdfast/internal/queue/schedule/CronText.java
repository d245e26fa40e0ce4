package dev.holdfast.internal.queue.schedule;

import static dev.holdfast.internal.queue.schedule.CronField.DAY_OF_MONTH;
import static dev.holdfast.internal.queue.schedule.CronField.DAY_OF_WEEK;
import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A cron expression as it was written, split into its fields. {@link CronPattern} checks what is in them. */
final class CronText {
    private static final int LONGEST = 1_000;

    private static final Map<String, String> SHORTHANDS = new TreeMap<>(Map.of(
            "@yearly", "0 0 1 1 *",
            "@annually", "0 0 1 1 *",
            "@monthly", "0 0 1 * *",
            "@weekly", "0 0 * * 0",
            "@daily", "0 0 * * *",
            "@midnight", "0 0 * * *",
            "@hourly", "0 * * * *"));

    private final String expression;
    private final int fieldCount;
    private final Map<CronField, String> fields = new EnumMap<>(CronField.class);

    CronText(String text) {
        if (requireNonNull(text, "expression").length() > LONGEST) {
            throw new IllegalArgumentException(
                    "A cron expression may have %d characters, but has %d.".formatted(LONGEST, text.length()));
        }
        this.expression = text.strip().replaceAll("\\s+", " ");
        String spelledOut =
                expression.startsWith("@") ? SHORTHANDS.get(expression.toLowerCase(Locale.ROOT)) : expression;
        if (spelledOut == null) {
            throw refusal("is not one of " + String.join(", ", SHORTHANDS.keySet()) + ".");
        }
        List<String> texts =
                new ArrayList<>(List.of(spelledOut.toUpperCase(Locale.ROOT).split(" ", -1)));
        this.fieldCount = texts.size();
        if (fieldCount < 5 || fieldCount > 7) {
            throw refusal("must have 5 fields (minute, hour, day of month, month, day of week), or 6 with seconds"
                    + " first.");
        }
        if (fieldCount == 7 && !texts.get(6).equals("*")) {
            throw refusal("has '%s' as its year, which can only be *. Drop it, and remove the schedule when it is over."
                    .formatted(texts.get(6)));
        }
        if (fieldCount == 5) {
            texts.add(0, "0");
        }
        Iterator<String> each = texts.iterator();
        Stream.of(CronField.values()).forEach(field -> fields.put(field, each.next()));
    }

    String expression() {
        return expression;
    }

    /** Returns 5, 6 with seconds, or 7 with seconds and a year. */
    int fieldCount() {
        return fieldCount;
    }

    /** Returns a field in upper case, and otherwise as it was written. */
    String written(CronField field) {
        return requireNonNull(fields.get(field));
    }

    /** Returns a field's list of items, with a star for {@code ?} and without a weekday's {@code +}. */
    String field(CronField field) {
        String text = written(field);
        if (text.equals("?") && (field == DAY_OF_MONTH || field == DAY_OF_WEEK)) {
            return "*";
        }
        return field == DAY_OF_WEEK && hasPlus() ? text.substring(1) : text;
    }

    Stream<String> items(CronField field) {
        return CronField.items(field(field));
    }

    boolean isWild(CronField field) {
        return field(field).startsWith("*");
    }

    /** Returns whether a day needs to match only one of the day fields, as in Unix cron when both are restricted. */
    boolean needsOneDayField() {
        return !isWild(DAY_OF_MONTH) && !isWild(DAY_OF_WEEK) && !hasPlus();
    }

    boolean hasPlus() {
        return written(DAY_OF_WEEK).matches("\\+\\w.*");
    }

    IllegalArgumentException refusal(String problem) {
        return new IllegalArgumentException("The cron expression '" + expression + "' " + problem);
    }
}
