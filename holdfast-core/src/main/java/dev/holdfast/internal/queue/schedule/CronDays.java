package dev.holdfast.internal.queue.schedule;

import static dev.holdfast.internal.queue.schedule.CronField.DAY_OF_MONTH;
import static dev.holdfast.internal.queue.schedule.CronField.DAY_OF_WEEK;
import static dev.holdfast.internal.queue.schedule.CronField.MONTH;

import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The days on which a cron expression fires, as one dialect reads it. A day field that restricts nothing is empty.
 *
 * @param months from 1 for January, in order
 * @param dayOfMonth the field's text, which all dialects read alike
 * @param needsOneDayField whether a day that matches only one of two restricted day fields will do
 */
record CronDays(List<Integer> months, String dayOfMonth, List<Weekday> weekdays, boolean needsOneDayField) {

    /**
     * A day of the week.
     *
     * @param day from 1 for Monday
     * @param which empty for every such day, {@code L} for a month's last, or {@code #2} for its second
     */
    record Weekday(int day, String which) {
        /** Returns the weekday of a Unix number, in which Sunday is both 0 and 7. */
        static Weekday of(int number, String which) {
            return new Weekday(Math.floorMod(number - 1, 7) + 1, which);
        }

        /** Returns those of an item, as Holdfast reads it. */
        static Stream<Weekday> in(String item) {
            String numbered = DAY_OF_WEEK.withNumbers(item);
            return DAY_OF_WEEK.isSpecial(item)
                    ? Stream.of(of(Integer.parseInt(numbered.substring(0, 1)), numbered.substring(1)))
                    : DAY_OF_WEEK.values(item).stream().map(number -> of(number, ""));
        }

        boolean isWeekly() {
            return which.isEmpty();
        }
    }

    /** Returns the simplest form of some days. */
    static CronDays of(List<Integer> months, String dayOfMonth, Stream<Weekday> weekdays, boolean needsOneDayField) {
        List<Weekday> sorted = weekdays.distinct()
                .sorted(Comparator.comparing(Weekday::which).thenComparingInt(Weekday::day))
                .toList();
        boolean anyDate = DAY_OF_MONTH.values(dayOfMonth).size() == DAY_OF_MONTH.size();
        boolean anyWeekday = sorted.stream().filter(Weekday::isWeekly).count() == 7;
        if (needsOneDayField) {
            return anyDate || anyWeekday
                    ? new CronDays(months, "", List.of(), false)
                    : new CronDays(months, dayOfMonth, sorted, true);
        }
        return new CronDays(months, anyDate ? "" : dayOfMonth, anyWeekday ? List.of() : sorted, false).withNthWeekday();
    }

    /** A Monday among days 1 to 7 is the first Monday, and so on. */
    private CronDays withNthWeekday() {
        if (weekdays.size() != 1
                || !weekdays.get(0).isWeekly()
                || !specialDates().isEmpty()) {
            return this;
        }
        return IntStream.rangeClosed(1, 5)
                .filter(nth -> dates().equals(DAY_OF_MONTH.values((7 * nth - 6) + "-" + Math.min(7 * nth, 31))))
                .mapToObj(nth -> new Weekday(weekdays.get(0).day(), "#" + nth))
                .findFirst()
                .map(weekday -> new CronDays(months, "", List.of(weekday), false))
                .orElse(this);
    }

    boolean hasEveryMonth() {
        return months.size() == MONTH.size();
    }

    List<Integer> dates() {
        return DAY_OF_MONTH.values(dayOfMonth);
    }

    List<String> specialDates() {
        return CronField.items(dayOfMonth)
                .filter(DAY_OF_MONTH::isSpecial)
                .distinct()
                .toList();
    }

    List<Integer> weeklyDays() {
        return weekdays.stream().filter(Weekday::isWeekly).map(Weekday::day).toList();
    }

    List<Weekday> monthlyDays() {
        return weekdays.stream().filter(weekday -> !weekday.isWeekly()).toList();
    }
}
