package dev.holdfast.queue.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.Schedule;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.util.List;
import java.util.Locale;
import java.util.function.ToIntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What {@link Schedule#describe()} says is true of the ticks. */
class CronWordsTest {
    private static final Pattern SENTENCE = Pattern.compile("(?<times>.+?)(?: every day| on (?<days>.+?)"
            + "(?:(?<link> and also on |, but only on )(?<weekdays>.+?))?)?(?:, in (?<months>.+))?");
    private static final List<String> ORDINALS = List.of("last", "first", "second", "third", "fourth", "fifth");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            @daily              | At 00:00 every day
            @hourly             | At minute 0 of every hour
            * * * * * *         | Every second
            30 * * * * *        | At second 30 of every minute
            */5 * * * *         | Every 5 minutes
            */25 * * * *        | At minutes 0, 25 and 50 of every hour
            10/15 * * * *       | At minutes 10, 25, 40 and 55 of every hour
            */15 9-17 * * 1-5   | Every 15 minutes of hours 9 to 17 on Monday to Friday
            15 30 9,17 * * 0    | At 09:30:15 and 17:30:15 on Sunday
            0 9 * * */2         | At 09:00 on Tuesday, Thursday, Saturday and Sunday
            0 9 1-7 * MON       | At 09:00 on days 1 to 7 of the month and also on Monday
            0 9 */10 * FRI      | At 09:00 on days 1, 11, 21 and 31 of the month, but only on Friday
            0 9 13 * +FRI       | At 09:00 on day 13 of the month, but only on Friday
            0 9 1-31 * FRI      | At 09:00 every day
            0 9 * * MON#2,FRIL  | At 09:00 on the second Monday and the last Friday of the month
            0 9 15W,L-2 * *     | At 09:00 on the weekday nearest to day 15 and the day 2 days before the last day of the month
            0 9 LW 2/3 *        | At 09:00 on the last weekday of the month, in February, May, August and November
            """)
    void expressionIsSaidInWords(String expression, String words) {
        assertThat(Schedule.cron(expression).describe()).isEqualTo(words);
    }

    @Test
    void intervalIsSaidInWords() {
        assertThat(Schedule.every(Duration.ofMinutes(90)).describe()).isEqualTo("Every 90m");
    }

    @Test
    void wordsOfAGeneratedExpressionAreEnoughToFindItsTicks() {
        CronGenerator generator = new CronGenerator(3);
        int compared = 0;
        while (compared < 300) {
            Schedule schedule;
            try {
                schedule = Schedule.storedCron(generator.expression());
            } catch (IllegalArgumentException invalid) {
                continue;
            }
            Instant from = generator.time();
            assertThat(NextTick.of(Schedule.storedCron(writeOut(schedule.describe())))
                            .sample(from, 12))
                    .as("%s: %s", schedule, schedule.describe())
                    .isEqualTo(NextTick.of(schedule).sample(from, 12));
            compared++;
        }
    }

    /** Turns words back into an expression, as a reader would who has not seen the first one. */
    private static String writeOut(String words) {
        Matcher parts = SENTENCE.matcher(words);
        assertThat(parts.matches()).as(words).isTrue();
        String days = parts.group("days");
        boolean onlyWeekdays = days != null && days.matches(".*[A-Z].*");
        String weekdays = list(onlyWeekdays ? days : parts.group("weekdays"));
        return String.join(
                " ",
                times(parts.group("times").toLowerCase(Locale.ROOT)),
                onlyWeekdays ? "*" : list(days),
                list(parts.group("months")),
                ", but only on ".equals(parts.group("link")) ? "+" + weekdays : weekdays);
    }

    private static String times(String words) {
        if (words.contains(":")) {
            List<LocalTime> times = Stream.of(
                            list(words.substring("at ".length())).split(",", -1))
                    .map(LocalTime::parse)
                    .toList();
            return Stream.<ToIntFunction<LocalTime>>of(LocalTime::getSecond, LocalTime::getMinute, LocalTime::getHour)
                    .map(unit -> times.stream()
                            .map(time -> Integer.toString(unit.applyAsInt(time)))
                            .collect(Collectors.joining(",")))
                    .collect(Collectors.joining(" "));
        }
        return String.join(" ", unit(words, "second", "0"), unit(words, "minute", "*"), unit(words, "hour", "*"));
    }

    private static String unit(String words, String unit, String unsaid) {
        return Stream.of(words.split(" of ", -1))
                .filter(part -> part.contains(unit))
                .map(part -> part.replaceAll("every (\\d+) .*", "*/$1").replaceAll("every .*", "*"))
                .map(part -> list(part.replaceAll("(at )?" + unit + "s? ", "")))
                .findFirst()
                .orElse(unsaid);
    }

    private static String list(@Nullable String words) {
        if (words == null) {
            return "*";
        }
        String items = words.replace(" of the month", "")
                .replaceAll("([A-Z][a-z]{2})[a-z]*", "$1")
                .replace("the day before the last day", "L-1")
                .replaceAll("the day (\\d+) days before the last day", "L-$1")
                .replace("the last day", "L")
                .replace("the last weekday", "LW")
                .replaceAll("the weekday nearest to day (\\d+)", "$1W")
                .replaceAll("^days? ", "")
                .replace(" to ", "-")
                .replaceAll(", | and ", ",");
        return Pattern.compile("the (\\w+) (\\w+)").matcher(items).replaceAll(day -> {
            int nth = ORDINALS.indexOf(day.group(1));
            return day.group(2) + (nth == 0 ? "L" : "#" + nth);
        });
    }
}
