package dev.holdfast.internal.queue.schedule;

import java.time.DayOfWeek;
import java.time.Month;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The fields of a cron expression, in order. A field is a list of items. A plain item is a star, a value or a range,
 * with or without a step. A special one, such as {@code L}, depends on the month.
 */
enum CronField {
    SECOND(0, 59, "0 to 59", "\\d\\d?", null),
    MINUTE(0, 59, "0 to 59", "\\d\\d?", null),
    HOUR(0, 23, "0 to 23", "\\d\\d?", null),
    DAY_OF_MONTH(1, 31, "1 to 31, or L for the last", "\\d\\d?", "L(-([1-9]|1\\d|2[0-7]))?|(L|0?[1-9]|[12]\\d|3[01])W"),
    MONTH(1, 12, "1 to 12, or JAN to DEC", "(\\d\\d?|JAN|FEB|MAR|APR|MAY|JUN|JUL|AUG|SEP|OCT|NOV|DEC)", null),
    DAY_OF_WEEK(
            0,
            7,
            "0 to 7, or SUN to SAT",
            "(0?\\d|MON|TUE|WED|THU|FRI|SAT|SUN)",
            "(\\d|MON|TUE|WED|THU|FRI|SAT|SUN)(#[1-5]|L)");

    private final int least;
    private final int most;
    private final String takes;
    private final Pattern plain;
    private final @Nullable Pattern special;

    CronField(int least, int most, String takes, String value, @Nullable String special) {
        this.least = least;
        this.most = most;
        this.takes = takes;
        this.plain = Pattern.compile("(\\*|%s(-%s)?)(/0?[1-9]\\d?)?".formatted(value, value));
        this.special = special == null ? null : Pattern.compile(special);
    }

    static Stream<String> items(String text) {
        return Stream.of(text.split(",", -1));
    }

    String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }

    /** Returns the values that it takes, for an error's text. */
    String takes() {
        return takes;
    }

    /** Returns how many values a star stands for. */
    int size() {
        return most - least + 1;
    }

    boolean isPlain(String item) {
        return plain.matcher(item).matches();
    }

    boolean isSpecial(String item) {
        return special != null && special.matcher(item).matches();
    }

    /** Returns the values of the plain items of a valid list, in order. */
    List<Integer> values(String text) {
        return items(text)
                .filter(this::isPlain)
                .flatMap(item -> expand(withNumbers(item)).boxed())
                .distinct()
                .sorted()
                .toList();
    }

    private IntStream expand(String item) {
        String[] rangeAndStep = item.replace("*", least + "-" + most).split("/", -1);
        String[] ends = rangeAndStep[0].split("-", -1);
        boolean stepped = rangeAndStep.length > 1;
        int first = Integer.parseInt(ends[0]);
        int last = ends.length > 1 ? Integer.parseInt(ends[1]) : stepped ? most : first;
        int step = stepped ? Integer.parseInt(rangeAndStep[1]) : 1;
        return IntStream.iterate(first, value -> value <= last, value -> value + step);
    }

    /** Replaces names with numbers. Sunday is 0 where a range or a step starts from it, and elsewhere 7. */
    String withNumbers(String text) {
        String numbered = text.replaceAll("SUN(?=[-/])", "0");
        for (int value = 1; value <= most && (this == MONTH || this == DAY_OF_WEEK); value++) {
            numbered = numbered.replace(abbreviation(value), Integer.toString(value));
        }
        return numbered;
    }

    /** Returns the name of a month or weekday as an expression has it, such as {@code MON}. */
    String abbreviation(int value) {
        return fullName(value).substring(0, 3).toUpperCase(Locale.ROOT);
    }

    /** Returns the name of a month or weekday, such as {@code Monday}. Both count from 1. */
    String fullName(int value) {
        String name = (this == MONTH ? Month.of(value) : DayOfWeek.of(value)).toString();
        return name.charAt(0) + name.substring(1).toLowerCase(Locale.ROOT);
    }
}
