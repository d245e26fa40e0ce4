package dev.holdfast.internal.queue.schedule;

import static dev.holdfast.internal.queue.schedule.CronField.DAY_OF_WEEK;
import static dev.holdfast.internal.queue.schedule.CronField.HOUR;
import static dev.holdfast.internal.queue.schedule.CronField.MINUTE;
import static dev.holdfast.internal.queue.schedule.CronField.MONTH;
import static dev.holdfast.internal.queue.schedule.CronField.SECOND;

import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Refuses an expression that the dialects read differently. People paste them from Spring and Quartz, and nothing in
 * the text says which was meant. The refusal gives each meaning in words, and an expression that has only that one.
 */
final class CronAmbiguity {
    /** These years have every length of month on every weekday, so days that agree in them always do. */
    private static final LocalDateTime CYCLE_START = LocalDateTime.of(2001, 1, 1, 0, 0);

    private static final LocalDateTime CYCLE_END = CYCLE_START.plusYears(28);

    private CronAmbiguity() {}

    static void check(CronText text) {
        Map<CronDays, List<String>> dialectsByMeaning = new LinkedHashMap<>();
        for (CronDialect dialect : CronDialect.values()) {
            if (dialect.accepts(text)) {
                CronDays days = dialect.days(text);
                CronDays meaning = dialectsByMeaning.keySet().stream()
                        .filter(known -> areSame(known, days))
                        .findFirst()
                        .orElse(days);
                dialectsByMeaning
                        .computeIfAbsent(meaning, first -> new ArrayList<>())
                        .add(dialect.label());
            }
        }
        if (dialectsByMeaning.size() > 1) {
            throw text.refusal(dialectsByMeaning.entrySet().stream()
                    .map(meaning -> explain(text, meaning.getKey(), meaning.getValue()))
                    .collect(Collectors.joining(" ", "has more than one meaning. ", "")));
        }
    }

    private static boolean areSame(CronDays one, CronDays other) {
        if (one.equals(other)) {
            return true;
        }
        CronPattern first = midnightsOf(one);
        CronPattern second = midnightsOf(other);
        LocalDateTime from = CYCLE_START;
        while (from.isBefore(CYCLE_END)) {
            Optional<LocalDateTime> match = first.firstFrom(from);
            if (!match.equals(second.firstFrom(from))) {
                return false;
            }
            from = match.orElse(CYCLE_END).plusDays(1);
        }
        return true;
    }

    private static CronPattern midnightsOf(CronDays days) {
        return new CronPattern("0 0 " + dayFields(days));
    }

    private static String explain(CronText text, CronDays days, List<String> dialects) {
        String where = "In " + String.join(" and ", dialects);
        return midnightsOf(days).everMatches()
                ? "%s it means \"%s\"; for that, write '%s'."
                        .formatted(where, CronWords.of(text, days), unambiguous(text, days))
                : where + " it never fires.";
    }

    /** Only Unix cron lets one day field do, so that meaning needs a number of fields that Spring does not take. */
    private static String unambiguous(CronText text, CronDays days) {
        String fiveFields = String.join(" ", text.field(MINUTE), text.field(HOUR), dayFields(days));
        String sixFields = text.field(SECOND) + " " + fiveFields;
        if (!days.needsOneDayField()) {
            return sixFields;
        }
        return SECOND.values(text.field(SECOND)).equals(List.of(0)) ? fiveFields : sixFields + " *";
    }

    /** Writes the day of month, the month and the day of week, with names and no steps, on which all dialects agree. */
    private static String dayFields(CronDays days) {
        String months = days.hasEveryMonth()
                ? "*"
                : CronWords.runs(days.months(), MONTH::abbreviation, "-").collect(Collectors.joining(","));
        String weekdays = Stream.concat(
                        CronWords.runs(days.weeklyDays(), DAY_OF_WEEK::abbreviation, "-"),
                        days.monthlyDays().stream().map(day -> DAY_OF_WEEK.abbreviation(day.day()) + day.which()))
                .collect(Collectors.joining(","));
        String dates = days.dayOfMonth();
        if (weekdays.isEmpty()) {
            return String.join(" ", dates.isEmpty() ? "*" : dates, months, "?");
        }
        if (dates.isEmpty()) {
            // Quartz misreads a list that has a #, and does not take a star here.
            boolean forQuartzToo = !weekdays.contains("#") || days.weekdays().size() == 1;
            return String.join(" ", forQuartzToo ? "?" : "*", months, weekdays);
        }
        boolean needsPlus = !days.needsOneDayField() && !dates.startsWith("*");
        return String.join(" ", dates, months, needsPlus ? "+" + weekdays : weekdays);
    }
}
