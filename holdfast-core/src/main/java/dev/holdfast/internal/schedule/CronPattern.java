package dev.holdfast.internal.schedule;

import static java.util.Objects.requireNonNull;

import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The wall-clock times that a cron expression matches. cron-utils parses and matches, but is given one item of one day
 * field at a time: it drops an {@code L} from a list, and does not combine the two day fields as cron does.
 */
final class CronPattern {
    private static final int LONGEST_EXPRESSION = 1_000;

    /** Every pattern that ever matches does so within this many years of any day. */
    private static final int SEARCH_YEARS = 50;

    private static final LocalDateTime ANY_MIDNIGHT = LocalDateTime.of(2000, 1, 1, 0, 0);

    private static final Map<String, String> SHORTHANDS = new TreeMap<>(Map.of(
            "@yearly", "0 0 1 1 *",
            "@annually", "0 0 1 1 *",
            "@monthly", "0 0 1 * *",
            "@weekly", "0 0 * * 0",
            "@daily", "0 0 * * *",
            "@midnight", "0 0 * * *",
            "@hourly", "0 * * * *"));

    private static final CronParser PARSER = new CronParser(CronDefinitionBuilder.defineCron()
            .withSeconds()
            .withStrictRange()
            .and()
            .withMinutes()
            .withStrictRange()
            .and()
            .withHours()
            .withStrictRange()
            .and()
            .withDayOfMonth()
            .supportsL()
            .withStrictRange()
            .and()
            .withMonth()
            .withStrictRange()
            .and()
            .withDayOfWeek()
            .withValidRange(0, 7)
            .withMondayDoWValue(1)
            .supportsHash()
            .supportsL()
            .withStrictRange()
            .and()
            .instance());

    /** The fields in order. Their grammar is narrower than the parser's, which reads some slips as something else. */
    private enum Field {
        SECOND("0 to 59", "\\d\\d?", null),
        MINUTE("0 to 59", "\\d\\d?", null),
        HOUR("0 to 23", "\\d\\d?", null),
        DAY_OF_MONTH("1 to 31, or L for the last", "\\d\\d?", "L(-([1-9]|1\\d|2[0-7]))?"),
        MONTH("1 to 12, or JAN to DEC", "(\\d\\d?|[A-Z]{3})", null),
        DAY_OF_WEEK("0 to 7, or SUN to SAT", "(0?\\d|[A-Z]{3})", "(\\d|[A-Z]{3})#[1-5]|\\dL");

        private final String values;
        private final Pattern item;

        Field(String values, String value, @Nullable String special) {
            this.values = values;
            String plain = "(\\*|%s(-%s)?)(/0?[1-9]\\d?)?".formatted(value, value);
            this.item = Pattern.compile(special == null ? plain : plain + "|" + special);
        }
    }

    private final String expression;
    private final Map<Field, String> fields;
    private final List<ExecutionTime> byDayOfMonth;
    private final List<ExecutionTime> byDayOfWeek;
    private final boolean hourly;

    CronPattern(String text) {
        if (requireNonNull(text, "expression").length() > LONGEST_EXPRESSION) {
            throw new IllegalArgumentException("A cron expression may have %d characters, but has %d."
                    .formatted(LONGEST_EXPRESSION, text.length()));
        }
        this.expression = text.strip().replaceAll("\\s+", " ");
        this.fields = fieldsOf(expression);
        Stream.of(Field.values()).forEach(this::check);
        this.byDayOfMonth =
                items(Field.DAY_OF_MONTH).map(day -> matcher(day, "*")).toList();
        this.byDayOfWeek =
                items(Field.DAY_OF_WEEK).map(day -> matcher("*", day)).toList();
        ExecutionTime hours = alone(Field.HOUR, field(Field.HOUR));
        this.hourly = IntStream.range(0, 24)
                .allMatch(hour -> hours.isMatch(ANY_MIDNIGHT.withHour(hour).atZone(ZoneOffset.UTC)));
        firstFrom(ANY_MIDNIGHT);
    }

    String expression() {
        return expression;
    }

    boolean isHourly() {
        return hourly;
    }

    boolean hasWildMinutes() {
        return isWild(Field.MINUTE);
    }

    /** Returns the first match that is not before a whole second. */
    LocalDateTime firstFrom(LocalDateTime from) {
        // As in cron, a day needs only one of the day fields if both are restricted.
        boolean either = !isWild(Field.DAY_OF_MONTH) && !isWild(Field.DAY_OF_WEEK);
        Optional<LocalDateTime> match = either
                ? first(Stream.concat(byDayOfMonth.stream(), byDayOfWeek.stream()), from)
                : firstOnBothDays(from);
        return match.orElseThrow(() -> refusal(expression, "never fires, since no date matches its days and months."));
    }

    private Optional<LocalDateTime> firstOnBothDays(LocalDateTime from) {
        LocalDateTime limit = from.plusYears(SEARCH_YEARS);
        Optional<LocalDateTime> candidate = Optional.of(from);
        while (candidate.filter(limit::isAfter).isPresent()) {
            Optional<LocalDateTime> inMonth = first(byDayOfMonth.stream(), candidate.get());
            candidate = inMonth.flatMap(time -> first(byDayOfWeek.stream(), time));
            if (candidate.equals(inMonth)) {
                return candidate;
            }
        }
        return Optional.empty();
    }

    private static Optional<LocalDateTime> first(Stream<ExecutionTime> matchers, LocalDateTime from) {
        ZonedDateTime before = from.minusSeconds(1).atZone(ZoneOffset.UTC);
        return matchers.flatMap(matcher -> matcher.nextExecution(before).stream())
                .map(ZonedDateTime::toLocalDateTime)
                .min(Comparator.naturalOrder());
    }

    private static Map<Field, String> fieldsOf(String expression) {
        String spelledOut =
                expression.startsWith("@") ? SHORTHANDS.get(expression.toLowerCase(Locale.ROOT)) : expression;
        if (spelledOut == null) {
            throw refusal(expression, "is not one of " + String.join(", ", SHORTHANDS.keySet()) + ".");
        }
        List<String> fields =
                new ArrayList<>(List.of(spelledOut.toUpperCase(Locale.ROOT).split(" ", -1)));
        if (fields.size() == 5) {
            fields.add(0, "0");
        }
        if (fields.size() != 6) {
            throw refusal(
                    expression,
                    "must have 5 fields (minute, hour, day of month, month, day of week), or 6 with seconds first.");
        }
        Iterator<String> texts = fields.iterator();
        Map<Field, String> byField = new EnumMap<>(Field.class);
        Stream.of(Field.values()).forEach(field -> byField.put(field, texts.next()));
        for (Field day : List.of(Field.DAY_OF_MONTH, Field.DAY_OF_WEEK)) {
            byField.replace(day, "?", "*");
        }
        // The parser takes SUN for 7, which cannot start a range.
        byField.computeIfPresent(Field.DAY_OF_WEEK, (field, text) -> text.replaceAll("SUN(?=[-/])", "0"));
        return byField;
    }

    private void check(Field field) {
        items(field).filter(item -> !isValid(field, item)).findFirst().ifPresent(item -> {
            String name = field.name().toLowerCase(Locale.ROOT).replace('_', ' ');
            throw refusal(
                    expression,
                    "has '%s' as its %s, which takes %s, in lists, rising ranges and steps within those values."
                            .formatted(item, name, field.values));
        });
    }

    private static boolean isValid(Field field, String item) {
        if (!field.item.matcher(item).matches()) {
            return false;
        }
        try {
            alone(field, item);
            return true;
        } catch (IllegalArgumentException outOfRange) {
            return false;
        }
    }

    /** Returns a matcher that looks at one field only. */
    private static ExecutionTime alone(Field field, String text) {
        return parse(Stream.of(Field.values()).map(each -> each == field ? text : "*"));
    }

    private ExecutionTime matcher(String dayOfMonth, String dayOfWeek) {
        return parse(Stream.of(
                field(Field.SECOND),
                field(Field.MINUTE),
                field(Field.HOUR),
                dayOfMonth,
                field(Field.MONTH),
                dayOfWeek));
    }

    private static ExecutionTime parse(Stream<String> fields) {
        return ExecutionTime.forCron(PARSER.parse(String.join(" ", fields.toList())));
    }

    private String field(Field field) {
        return requireNonNull(fields.get(field));
    }

    private Stream<String> items(Field field) {
        return Stream.of(field(field).split(",", -1));
    }

    private boolean isWild(Field field) {
        return field(field).startsWith("*");
    }

    private static IllegalArgumentException refusal(String expression, String problem) {
        return new IllegalArgumentException("The cron expression '" + expression + "' " + problem);
    }
}
