package dev.holdfast.queue.schedule;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaMethodCall;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.holdfast.Schedule;
import dev.holdfast.internal.queue.schedule.Timing;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Where ticks fall. None of it needs a server. */
class CronTest {
    /** A Friday, just after midnight. */
    private static final Instant NEW_YEAR = Instant.parse("2027-01-01T00:00:01Z");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0 0 * * 0        | 01-03 01-10
            0 0 * * 7        | 01-03 01-10
            0 0 * * 5-7      | 01-02 01-03 01-08
            0 0 * * 0-7      | 01-02 01-03 01-04 01-05
            0 0 * * fri-sun  | 01-02 01-03 01-08
            0 0 * * SUN-TUE  | 01-03 01-04 01-05 01-10
            0 0 ? * MON      | 01-04 01-11
            0 0 5 * ?        | 01-05 02-05
            0 0 13 * FRI     | 01-08 01-13 01-15
            0 0 1-31 * FRI   | 01-02 01-03
            0 0 */2 * FRI    | 01-15 01-29 02-05
            0 0 13 * */5     | 06-13 08-13
            0 0 30 2 MON     | 02-01 02-08
            0 0 31 * *       | 01-31 03-31 05-31
            0 0 1,L * *      | 01-31 02-01 02-28
            0 0 L-1 * *      | 01-30 02-27
            0 0 * * 5L,MON#2 | 01-11 01-29 02-08
            0 0 * * SUN#1    | 01-03 02-07
            0 0 * * 7L       | 01-31 02-28
            0 0 * * 0L,0#1   | 01-03 01-31 02-07
            0 0 * * FRIL     | 01-29 02-26
            0 0 * * SUNL     | 01-31 02-28
            0 0 LW * *       | 01-29 02-26 03-31
            0 0 15W * *      | 01-15 02-15 03-15 04-15 05-14 06-15 07-15 08-16
            0 0 1W 5,8 *     | 05-03 08-02
            0 0 31W * *      | 01-29 03-31 05-31 07-30
            0 0 15W * SAT    | 01-02 01-09 01-15 01-16
            0 0 13 * +FRI    | 08-13
            0 0 0 5 * ? *    | 01-05 02-05
            0 0 1 jul,MAR *  | 03-01 07-01
            @weekly          | 01-03 01-10
            @MONTHLY         | 02-01 03-01
            """)
    void daysAreThoseThatCronWouldChoose(String expression, String days) {
        List<Instant> expected = Stream.of(days.split(" "))
                .map(day -> Instant.parse("2027-" + day + "T00:00:00Z"))
                .toList();

        assertThat(Schedule.cron(expression).ticksAfter(NEW_YEAR).limit(expected.size()))
                .containsExactlyElementsOf(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            30 2 * * *     | Europe/Berlin       | 2026-03-28T02:30+01:00 2026-03-29T03:00+02:00 2026-03-30T02:30+02:00
            0 2,3 * * *    | Europe/Berlin       | 2026-03-28T03:00+01:00 2026-03-29T03:00+02:00 2026-03-30T02:00+02:00
            */30 2 * * *   | Europe/Berlin       | 2026-03-28T02:30+01:00 2026-03-29T03:00+02:00 2026-03-30T02:00+02:00
            30 2 * * *     | Europe/Berlin       | 2026-10-24T02:30+02:00 2026-10-25T02:30+02:00 2026-10-26T02:30+01:00
            0 2 * * *      | America/New_York    | 2026-10-31T02:00-04:00 2026-11-01T02:00-05:00 2026-11-02T02:00-05:00
            30 * * * *     | Europe/Berlin       | 2026-03-29T01:30+01:00 2026-03-29T03:30+02:00
            30 * * * *     | Europe/Berlin       | 2026-10-25T02:30+02:00 2026-10-25T02:30+01:00 2026-10-25T03:30+01:00
            0 0-23 * * *   | Europe/Berlin       | 2026-10-25T02:00+02:00 2026-10-25T02:00+01:00 2026-10-25T03:00+01:00
            */30 0-5 * * * | Europe/Berlin       | 2026-10-25T02:30+02:00 2026-10-25T02:00+01:00 2026-10-25T02:30+01:00
            0 */2 * * *    | Europe/Berlin       | 2026-10-25T00:00+02:00 2026-10-25T02:00+02:00 2026-10-25T04:00+01:00
            15 2 * * *     | Australia/Lord_Howe | 2025-10-04T02:15+10:30 2025-10-05T02:30+11:00 2025-10-06T02:15+11:00
            45 1 * * *     | Australia/Lord_Howe | 2025-04-05T01:45+11:00 2025-04-06T01:45+11:00 2025-04-07T01:45+10:30
            0 * * * *      | Australia/Lord_Howe | 2025-10-05T01:00+10:30 2025-10-05T02:30+11:00 2025-10-05T03:00+11:00
            0 0 * * *      | America/Sao_Paulo   | 2018-11-03T00:00-03:00 2018-11-04T01:00-02:00 2018-11-05T00:00-02:00
            0 9 * * *      | Pacific/Apia        | 2011-12-29T09:00-10:00 2011-12-31T00:00+14:00 2011-12-31T09:00+14:00
            0 0 29 2 *     | Asia/Kathmandu      | 2096-02-29T00:00+05:45 2104-02-29T00:00+05:45
            */20 * * * * * | UTC                 | 2026-12-31T23:59:40Z 2027-01-01T00:00:00Z 2027-01-01T00:00:20Z
            """)
    void ticksFollowTheWallClockThroughItsChanges(String expression, ZoneId zone, String times) {
        List<Instant> ticks = Stream.of(times.split(" "))
                .map(time -> OffsetDateTime.parse(time).toInstant())
                .toList();
        Schedule schedule = Schedule.cron(expression).zone(zone);

        for (int i = 1; i < ticks.size(); i++) {
            Instant last = ticks.get(i - 1);
            Instant next = ticks.get(i);
            // The answer must not depend on where between two ticks the search starts.
            Instant between = last.plus(Duration.between(last, next).dividedBy(2));
            for (Instant from : List.of(last, last.plusMillis(1), between, next.minusSeconds(1), next.minusNanos(1))) {
                assertThat(schedule.ticksAfter(from).findFirst())
                        .as("after %s", from)
                        .contains(next);
            }
        }
    }

    @Test
    void scheduleThatIsPutInTheSecondRoundOfARepeatedHourWaitsForTheNextDay() {
        Schedule schedule = Schedule.cron("30 2 * * *").zone(ZoneId.of("Europe/Berlin"));

        assertThat(schedule.ticksAfter(Instant.parse("2026-10-25T01:00:00Z")).findFirst())
                .contains(Instant.parse("2026-10-26T01:30:00Z"));
    }

    @Test
    void dailyScheduleFiresOnceOnEachDayAroundAChangeOfTheClocksInEveryZone() {
        Set<List<?>> seen = new HashSet<>();
        for (String id : new TreeSet<>(ZoneId.getAvailableZoneIds())) {
            ZoneId zone = ZoneId.of(id);
            ZoneOffsetTransition change = zone.getRules().nextTransition(Instant.parse("2023-01-01T00:00:00Z"));
            for (int i = 0; i < 2 && change != null; i++) {
                if (seen.add(List.of(change.getDateTimeBefore().toLocalTime(), change.getDuration()))) {
                    assertOneTickADay(zone, change);
                }
                change = zone.getRules().nextTransition(change.getInstant());
            }
        }
        assertThat(seen).hasSizeGreaterThan(10);
    }

    private static void assertOneTickADay(ZoneId zone, ZoneOffsetTransition change) {
        LocalDateTime inside =
                (change.isGap() ? change.getDateTimeBefore() : change.getDateTimeAfter()).plusMinutes(10);
        Instant thatDay = change.isGap() ? change.getInstant() : inside.toInstant(change.getOffsetBefore());
        Schedule daily = Schedule.cron(inside.getMinute() + " " + inside.getHour() + " * * *")
                .zone(zone);

        assertThat(daily.ticksAfter(inside.minusDays(1).atZone(zone).toInstant())
                        .limit(2))
                .as("%s in %s", change, zone)
                .containsExactly(thatDay, inside.plusDays(1).atZone(zone).toInstant());
    }

    @Test
    void randomExpressionsAgreeWithAWalkThroughTheCalendar() {
        Random random = new Random(7);
        for (int round = 0; round < 150; round++) {
            Field minute = Field.random(random, 0, 59);
            Field hour = Field.random(random, 0, 23);
            Field day = Field.random(random, 1, 31);
            Field month = Field.random(random, 1, 12);
            Field weekday = Field.random(random, 0, 7);
            String expression = String.join(" ", minute.text, hour.text, day.text, month.text, weekday.text);
            LocalDate start = LocalDate.of(2027, 1, 1).plusDays(random.nextInt(1_500));
            Instant from =
                    start.atStartOfDay().plusSeconds(random.nextInt(86_400)).toInstant(ZoneOffset.UTC);
            List<Instant> expected = start.datesUntil(start.plusYears(40))
                    .filter(date -> month.values.contains(date.getMonthValue()) && isDay(date, day, weekday))
                    .flatMap(date -> hour.values.stream()
                            .flatMap(h -> minute.values.stream().map(m -> date.atTime(h, m))))
                    .map(time -> time.toInstant(ZoneOffset.UTC))
                    .filter(from::isBefore)
                    .limit(20)
                    .toList();

            if (expected.isEmpty()) {
                assertThatIllegalArgumentException().isThrownBy(() -> Schedule.cron(expression));
                continue;
            }
            Schedule schedule = Schedule.cron(expression);
            Instant last = expected.get(expected.size() - 1);
            assertThat(schedule.ticksAfter(from).limit(expected.size()))
                    .as("%s after %s", expression, from)
                    .containsExactlyElementsOf(expected);
            assertThat(Timing.of(schedule).latest(expected.get(0), last.plusSeconds(random.nextInt(60))))
                    .as(expression)
                    .isEqualTo(last);
        }
    }

    private static boolean isDay(LocalDate date, Field day, Field weekday) {
        int number = date.getDayOfWeek().getValue();
        boolean inMonth = day.values.contains(date.getDayOfMonth());
        boolean inWeek = weekday.values.contains(number) || weekday.values.contains(number % 7);
        boolean anyWild = day.text.startsWith("*") || weekday.text.startsWith("*");
        return anyWild ? (inMonth && inWeek) : (inMonth || inWeek);
    }

    private record Field(String text, Set<Integer> values) {
        static Field random(Random random, int least, int most) {
            List<String> items = new ArrayList<>();
            Set<Integer> values = new TreeSet<>();
            do {
                int low = random.nextInt(least, most + 1);
                int high = random.nextInt(low, most + 1);
                int step = random.nextInt(1, most + 1);
                int form = random.nextInt(6);
                items.add(List.of(
                                "*",
                                "*/" + step,
                                "" + low,
                                low + "-" + high,
                                low + "-" + high + "/" + step,
                                low + "/" + step)
                        .get(form));
                int first = form < 2 ? least : low;
                int last = List.of(most, most, low, high, high, most).get(form);
                int stride = form == 1 || form >= 4 ? step : 1;
                IntStream.iterate(first, value -> value <= last, value -> value + stride)
                        .forEach(values::add);
            } while (random.nextInt(4) == 0);
            return new Field(String.join(",", items), values);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''              | must have 5 fields
            * * * *         | must have 5 fields
            0 0 0 * * * * * | must have 5 fields
            0 0 0 * * ? 2030 | as its year, which can only be *
            @reboot         | is not one of @annually
            60 * * * *      | '''60'' as its minute, which takes 0 to 59'
            60 * * * * *    | '''60'' as its second'
            */0 * * * *     | '''*/0'' as its minute'
            */90 * * * *    | '''*/90'' as its minute'
            1,,2 * * * *    | as its minute
            ? * * * *       | as its minute
            0 24 * * *      | '''24'' as its hour'
            0 22-2 * * *    | rising ranges
            0 0 0 * *       | as its day of month
            0 0 32W * *     | as its day of month
            0 0 1-5W * *    | as its day of month
            0 0 +1 * *      | as its day of month
            0 0 1 * +*      | as its day of week
            0 0 30W 2 *     | never fires
            0 0 1 13 *      | as its month
            0 0 1 MON *     | as its month
            0 0 * * 8       | as its day of week
            0 0 * * L       | as its day of week
            0 0 * * 1#6     | as its day of week
            0 0 30 2 *      | never fires
            0 0 31 4,6 */2  | never fires
            0 0 */31 * 1#2  | never fires
            """)
    void expressionThatIsWrongOrNeverFiresIsRefusedWithTheReason(String expression, String reason) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Schedule.cron(expression))
                .withMessageContaining("'" + expression + "'")
                .withMessageContaining(reason);
    }

    @ParameterizedTest
    @ValueSource(longs = {-1, 0, 99, Long.MAX_VALUE})
    void intervalOutOfBoundsIsRefused(long millis) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Schedule.every(Duration.ofMillis(millis)))
                .withMessageContaining("interval");
    }

    @Test
    void noCodeOfSchedulesReadsThisMachinesClockOrZone() {
        DescribedPredicate<JavaMethodCall> localTime = DescribedPredicate.describe(
                "the local clock or zone",
                call -> call.getTargetOwner().getPackageName().startsWith("java.")
                        && call.getName().matches("now|currentTimeMillis|system(Default.*|UTC)?"));

        noClasses().should().callMethodWhere(localTime).check(new ClassFileImporter().importPackagesOf(Timing.class));
    }

    @Test
    void intervalRefusesAZone() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Schedule.every(Duration.ofDays(1)).zone(ZoneId.of("Europe/Berlin")))
                .withMessageContaining("use a cron expression");
    }

    @Test
    void spacingAndTheSpellingOfUtcMakeNoDifference() {
        assertThat(Schedule.cron(" 0\t9  * * * ").zone(ZoneOffset.UTC))
                .isEqualTo(Schedule.cron("0 9 * * *"))
                .hasToString("0 9 * * * (UTC)");
    }
}
