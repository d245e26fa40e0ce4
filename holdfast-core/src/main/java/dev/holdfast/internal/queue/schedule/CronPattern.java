package dev.holdfast.internal.queue.schedule;

import static dev.holdfast.internal.queue.schedule.CronField.DAY_OF_MONTH;
import static dev.holdfast.internal.queue.schedule.CronField.DAY_OF_WEEK;
import static dev.holdfast.internal.queue.schedule.CronField.HOUR;
import static dev.holdfast.internal.queue.schedule.CronField.MINUTE;

import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The wall-clock times that a cron expression matches. cron-utils parses and matches, but is given one item of one day
 * field at a time: it drops an {@code L} from a list, and does not combine the two day fields as cron does. It never
 * sees a {@code W}, which it gets wrong at the end of a month.
 */
final class CronPattern {
    /** Every pattern that ever matches does so within this many years of any day. */
    private static final int SEARCH_YEARS = 50;

    private static final LocalDateTime ANY_MIDNIGHT = LocalDateTime.of(2000, 1, 1, 0, 0);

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

    /** Finds the times that one item of one day field allows. */
    private interface Matcher {
        Optional<LocalDateTime> firstFrom(LocalDateTime from);
    }

    private final CronText text;
    private final List<Matcher> byDayOfMonth;
    private final List<Matcher> byDayOfWeek;
    private final boolean hourly;

    CronPattern(String expression) {
        this.text = new CronText(expression);
        Stream.of(CronField.values()).forEach(this::check);
        this.byDayOfMonth = text.items(DAY_OF_MONTH)
                .map(day -> day.endsWith("W") ? nearestWeekdayMatcher(day) : matcher(day, "*"))
                .toList();
        this.byDayOfWeek = text.items(DAY_OF_WEEK).map(day -> matcher("*", day)).toList();
        this.hourly = HOUR.values(text.field(HOUR)).size() == HOUR.size();
    }

    CronText text() {
        return text;
    }

    boolean isHourly() {
        return hourly;
    }

    boolean hasWildMinutes() {
        return text.isWild(MINUTE);
    }

    boolean everMatches() {
        return firstFrom(ANY_MIDNIGHT).isPresent();
    }

    /** Returns the first match that is not before a whole second. */
    Optional<LocalDateTime> firstFrom(LocalDateTime from) {
        return text.needsOneDayField()
                ? first(Stream.concat(byDayOfMonth.stream(), byDayOfWeek.stream()), from)
                : firstOfBoth(
                        time -> first(byDayOfMonth.stream(), time), time -> first(byDayOfWeek.stream(), time), from);
    }

    private static Optional<LocalDateTime> first(Stream<Matcher> matchers, LocalDateTime from) {
        return matchers.flatMap(matcher -> matcher.firstFrom(from).stream()).min(Comparator.naturalOrder());
    }

    /** Lets each matcher go on from the other's answer, until they agree. */
    private static Optional<LocalDateTime> firstOfBoth(Matcher one, Matcher other, LocalDateTime from) {
        LocalDateTime limit = from.plusYears(SEARCH_YEARS);
        Optional<LocalDateTime> candidate = Optional.of(from);
        while (candidate.filter(limit::isAfter).isPresent()) {
            Optional<LocalDateTime> proposed = one.firstFrom(candidate.get());
            candidate = proposed.flatMap(other::firstFrom);
            if (candidate.equals(proposed)) {
                return candidate;
            }
        }
        return Optional.empty();
    }

    private Matcher nearestWeekdayMatcher(String item) {
        String day = item.substring(0, item.length() - 1);
        Matcher anyDay = matcher("*", "*");
        Matcher anyTime = from -> Stream.iterate(YearMonth.from(from), month -> month.plusMonths(1))
                .flatMap(month -> nearestWeekday(month, day).stream())
                .filter(date -> !date.isBefore(from.toLocalDate()))
                .findFirst()
                .map(date -> date.equals(from.toLocalDate()) ? from : date.atStartOfDay());
        return from -> firstOfBoth(anyDay, anyTime, from);
    }

    /** Returns the nearest day from Monday to Friday in the same month, unless the month has no such day. */
    private static Optional<LocalDate> nearestWeekday(YearMonth month, String dayOrL) {
        int day = dayOrL.equals("L") ? month.lengthOfMonth() : Integer.parseInt(dayOrL);
        if (!month.isValidDay(day)) {
            return Optional.empty();
        }
        LocalDate date = month.atDay(day);
        return Optional.of(
                switch (date.getDayOfWeek()) {
                    case SATURDAY -> date.plusDays(day == 1 ? 2 : -1);
                    case SUNDAY -> date.plusDays(day == month.lengthOfMonth() ? -2 : 1);
                    default -> date;
                });
    }

    private Matcher matcher(String dayOfMonth, String dayOfWeek) {
        ExecutionTime times = parse(field -> switch (field) {
            case DAY_OF_MONTH -> dayOfMonth;
            case DAY_OF_WEEK -> dayOfWeek;
            default -> text.field(field);
        });
        return from ->
                times.nextExecution(from.minusSeconds(1).atZone(ZoneOffset.UTC)).map(ZonedDateTime::toLocalDateTime);
    }

    private void check(CronField field) {
        text.items(field).filter(item -> !isValid(field, item)).findFirst().ifPresent(item -> {
            throw text.refusal(
                    "has '%s' as its %s, which takes %s, in lists, rising ranges and steps within those values."
                            .formatted(item, field.label(), field.takes()));
        });
    }

    /** A field's own grammar is narrower than the parser's, which reads some slips as something else. */
    private static boolean isValid(CronField field, String item) {
        if (!field.isPlain(item) && !field.isSpecial(item)) {
            return false;
        }
        if (item.equals("*") || item.endsWith("W")) {
            return true;
        }
        try {
            parse(each -> each == field ? item : "*");
            return true;
        } catch (IllegalArgumentException outOfRange) {
            return false;
        }
    }

    private static ExecutionTime parse(Function<CronField, String> fields) {
        return ExecutionTime.forCron(PARSER.parse(Stream.of(CronField.values())
                .map(field -> field.withNumbers(fields.apply(field)))
                .collect(Collectors.joining(" "))));
    }
}
