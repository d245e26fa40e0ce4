package dev.holdfast.internal.queue.schedule;

import static dev.holdfast.internal.queue.schedule.CronField.DAY_OF_WEEK;
import static dev.holdfast.internal.queue.schedule.CronField.HOUR;
import static dev.holdfast.internal.queue.schedule.CronField.MINUTE;
import static dev.holdfast.internal.queue.schedule.CronField.MONTH;
import static dev.holdfast.internal.queue.schedule.CronField.SECOND;

import dev.holdfast.internal.queue.schedule.CronDays.Weekday;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Says in English when a cron expression fires. It describes the values that the fields stand for, and not their text.
 * The descriptions of cron-utils will not do: they leave out where a step starts and how the day fields combine, and
 * call every second weekday "every Tuesday days".
 */
final class CronWords {
    private static final int MOST_CLOCK_TIMES = 6;
    private static final List<String> ORDINALS = List.of("first", "second", "third", "fourth", "fifth");

    private CronWords() {}

    /** Describes an expression's times of day on some days, as in {@code at 09:00 on Monday to Friday}. */
    static String of(CronText text, CronDays days) {
        Optional<String> clockTimes = clockTimes(text);
        String times = clockTimes.orElseGet(() -> recurringTimes(text));
        String onDays = days(days).map(words -> " on " + words).orElse(clockTimes.isPresent() ? " every day" : "");
        String inMonths = days.hasEveryMonth() ? "" : ", in " + and(runs(days.months(), MONTH::fullName, " to "));
        return times + onDays + inMonths;
    }

    private static Optional<String> clockTimes(CronText text) {
        List<Integer> hours = HOUR.values(text.field(HOUR));
        List<Integer> minutes = MINUTE.values(text.field(MINUTE));
        List<Integer> seconds = SECOND.values(text.field(SECOND));
        if (hours.size() * minutes.size() * seconds.size() > MOST_CLOCK_TIMES) {
            return Optional.empty();
        }
        Stream<LocalTime> times = hours.stream()
                .flatMap(hour -> minutes.stream()
                        .flatMap(minute -> seconds.stream().map(second -> LocalTime.of(hour, minute, second))));
        return Optional.of("at " + and(times.map(LocalTime::toString)));
    }

    /** Goes from the smallest unit up, as in {@code every 15 minutes of hours 9 to 17}. */
    private static String recurringTimes(CronText text) {
        List<String> parts = new ArrayList<>();
        boolean repeats = false;
        for (CronField field : List.of(SECOND, MINUTE, HOUR)) {
            List<Integer> values = field.values(text.field(field));
            boolean all = values.size() == field.size();
            if ((field == SECOND && values.equals(List.of(0))) || (all && repeats)) {
                continue;
            }
            Optional<String> every = all || parts.isEmpty() ? every(field, values) : Optional.empty();
            repeats = every.isPresent();
            parts.add(every.orElseGet(() -> (parts.isEmpty() ? "at " : "") + numbered(field.label(), values)));
        }
        return String.join(" of ", parts);
    }

    /** A step is "every so many" only if it starts at 0 and keeps its distance into the next minute or hour. */
    private static Optional<String> every(CronField field, List<Integer> values) {
        int step = field.size() / values.size();
        boolean even = values.size() > 1
                && step * values.size() == field.size()
                && IntStream.range(0, values.size()).allMatch(i -> values.get(i) == i * step);
        return even
                ? Optional.of("every " + (step == 1 ? field.label() : step + " " + field.label() + "s"))
                : Optional.empty();
    }

    private static Optional<String> days(CronDays days) {
        if (days.dayOfMonth().isEmpty()) {
            return days.weekdays().isEmpty() ? Optional.empty() : Optional.of(weekdays(days));
        }
        String link = days.needsOneDayField() ? " and also on " : ", but only on ";
        return Optional.of(dates(days) + (days.weekdays().isEmpty() ? "" : link + weekdays(days)));
    }

    private static String dates(CronDays days) {
        Stream<String> plain = days.dates().isEmpty() ? Stream.empty() : Stream.of(numbered("day", days.dates()));
        return and(Stream.concat(plain, days.specialDates().stream().map(CronWords::specialDate))) + " of the month";
    }

    private static String specialDate(String item) {
        return switch (item) {
            case "L" -> "the last day";
            case "LW" -> "the last weekday";
            case "L-1" -> "the day before the last day";
            default ->
                item.endsWith("W")
                        ? "the weekday nearest to day " + Integer.parseInt(item.replace("W", ""))
                        : "the day " + item.substring("L-".length()) + " days before the last day";
        };
    }

    private static String weekdays(CronDays days) {
        String all = and(Stream.concat(
                runs(days.weeklyDays(), DAY_OF_WEEK::fullName, " to "),
                days.monthlyDays().stream().map(CronWords::monthlyDay)));
        return days.monthlyDays().isEmpty() ? all : all + " of the month";
    }

    private static String monthlyDay(Weekday weekday) {
        String which = weekday.which().equals("L")
                ? "last"
                : ORDINALS.get(Integer.parseInt(weekday.which().substring(1)) - 1);
        return "the " + which + " " + DAY_OF_WEEK.fullName(weekday.day());
    }

    private static String numbered(String unit, List<Integer> values) {
        return unit + (values.size() == 1 ? " " : "s ") + and(runs(values, Integer::toString, " to "));
    }

    /** Names rising values one by one, but three or more in a row as a range. */
    static Stream<String> runs(List<Integer> values, IntFunction<String> name, String to) {
        Stream.Builder<String> parts = Stream.builder();
        int first = 0;
        while (first < values.size()) {
            int last = first;
            while (last + 1 < values.size() && values.get(last + 1) == values.get(last) + 1) {
                last++;
            }
            boolean range = last - first >= 2;
            parts.add(name.apply(values.get(first)) + (range ? to + name.apply(values.get(last)) : ""));
            first = range ? last + 1 : first + 1;
        }
        return parts.build();
    }

    private static String and(Stream<String> items) {
        List<String> all = items.toList();
        int last = all.size() - 1;
        return last == 0 ? all.get(0) : String.join(", ", all.subList(0, last)) + " and " + all.get(last);
    }
}
