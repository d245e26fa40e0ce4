package dev.holdfast.internal.queue.schedule;

import static dev.holdfast.internal.queue.schedule.CronField.DAY_OF_MONTH;
import static dev.holdfast.internal.queue.schedule.CronField.DAY_OF_WEEK;
import static dev.holdfast.internal.queue.schedule.CronField.MONTH;

import dev.holdfast.internal.queue.schedule.CronDays.Weekday;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * How each scheduler reads an expression that is valid in Holdfast. They agree on the time of day, so only the days are
 * of interest. None of this fires a schedule: {@link CronPattern} alone does. {@code CronDialectsTest} holds it to the
 * other schedulers' own classes.
 */
enum CronDialect {
    HOLDFAST("Holdfast") {
        @Override
        boolean accepts(CronText text) {
            return true;
        }

        @Override
        CronDays days(CronText text) {
            return CronDays.of(
                    MONTH.values(text.field(MONTH)),
                    text.field(DAY_OF_MONTH),
                    text.items(DAY_OF_WEEK).flatMap(Weekday::in),
                    text.needsOneDayField());
        }
    },

    /** A day must match both day fields. A star runs from Monday, and {@code SUN} is 7 unless a range rises from it. */
    SPRING("Spring") {
        @Override
        boolean accepts(CronText text) {
            return text.fieldCount() == 6;
        }

        @Override
        CronDays days(CronText text) {
            Stream<Weekday> weekdays = text.items(DAY_OF_WEEK)
                    .map(item -> item.replace("*", "1-7").replace("SUN", "7").replaceFirst("^7-(?!0?7)", "0-"))
                    .flatMap(Weekday::in);
            return CronDays.of(MONTH.values(text.field(MONTH)), text.field(DAY_OF_MONTH), weekdays, false);
        }
    },

    /** Exactly one day field is {@code ?}. Weekdays count from 1 for Sunday, and a step after a name is ignored. */
    QUARTZ("Quartz") {
        @Override
        boolean accepts(CronText text) {
            String weekdays = text.field(DAY_OF_WEEK);
            return text.fieldCount() > 5
                    && text.written(DAY_OF_MONTH).equals("?")
                            != text.written(DAY_OF_WEEK).equals("?")
                    && !text.hasPlus()
                    && !(weekdays.contains("L") && weekdays.contains(","))
                    && weekdays.indexOf('#') == weekdays.lastIndexOf('#')
                    && text.items(DAY_OF_WEEK).noneMatch(item -> item.matches("00?([-/L].*)?"))
                    && Stream.concat(text.items(MONTH), text.items(DAY_OF_WEEK))
                            .noneMatch(item -> item.matches("[A-Z]+-\\d.*|\\d+-[A-Z].*"));
        }

        @Override
        CronDays days(CronText text) {
            // It takes a 0 only before a #, and then as the earliest day of all.
            List<Weekday> weekdays = text.items(DAY_OF_WEEK)
                    .filter(item ->
                            item.startsWith("0#") || !text.field(DAY_OF_WEEK).contains("0#"))
                    .flatMap(this::weekdaysIn)
                    .toList();
            return CronDays.of(
                    MONTH.values(withoutStepsAfterNames(text.field(MONTH))),
                    text.field(DAY_OF_MONTH),
                    nthWeekdayOf(weekdays).map(Stream::of).orElseGet(weekdays::stream),
                    false);
        }

        private Stream<Weekday> weekdaysIn(String item) {
            return Character.isLetter(item.charAt(0))
                    ? Weekday.in(withoutStepsAfterNames(item).replace("SUN-SUN", "SUN"))
                    : Weekday.in(item.replace("*", "1-7")).map(unix -> Weekday.of(unix.day() - 1, unix.which()));
        }

        private String withoutStepsAfterNames(String text) {
            return text.replaceAll("(?<=[A-Z])/\\d+", "");
        }

        /** A {@code #} anywhere in a list applies to the list's earliest day from Sunday, and the rest are ignored. */
        private Optional<Weekday> nthWeekdayOf(List<Weekday> weekdays) {
            int earliest = weekdays.stream()
                    .map(Weekday::day)
                    .min(Comparator.comparingInt(day -> day % 7))
                    .orElseThrow();
            return weekdays.stream()
                    .filter(weekday -> weekday.which().startsWith("#"))
                    .findFirst()
                    .map(nth -> new Weekday(earliest, nth.which()));
        }
    };

    private final String label;

    CronDialect(String label) {
        this.label = label;
    }

    String label() {
        return label;
    }

    abstract boolean accepts(CronText text);

    /** Returns the days of an expression that it {@linkplain #accepts accepts}. */
    abstract CronDays days(CronText text);
}
