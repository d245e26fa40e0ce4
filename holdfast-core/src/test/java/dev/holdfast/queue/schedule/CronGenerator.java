package dev.holdfast.queue.schedule;

import java.time.Instant;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;

/** Makes six-field cron expressions in the styles of Unix, Spring and Quartz. A few of them are invalid in all. */
final class CronGenerator {
    private static final List<String> MONTHS =
            List.of("", "JAN", "FEB", "MAR", "APR", "MAY", "JUN", "JUL", "AUG", "SEP", "OCT", "NOV", "DEC");
    private static final List<String> WEEKDAYS = List.of("SUN", "MON", "TUE", "WED", "THU", "FRI", "SAT", "SUN");

    private final Random random;

    CronGenerator(long seed) {
        this.random = new Random(seed);
    }

    String expression() {
        String dayOfMonth = list(this::dayOfMonth);
        String dayOfWeek = list(this::dayOfWeek);
        switch (random.nextInt(12)) {
            case 0, 1, 2, 3 -> dayOfMonth = "?";
            case 4, 5 -> dayOfWeek = "?";
            case 6 -> dayOfMonth = "*";
            case 7 -> dayOfWeek = oneIn(3) ? "*" : "+" + dayOfWeek;
            default -> {}
        }
        String month = oneIn(2) ? "*" : list(() -> plain(1, 12, MONTHS));
        String times = oneIn(2)
                ? "0 " + random.nextInt(60) + " " + random.nextInt(24)
                : String.join(" ", time(59), time(59), time(23));
        return String.join(" ", times, dayOfMonth, month, dayOfWeek);
    }

    /** Returns a second between 2027 and 2037. */
    Instant time() {
        return Instant.parse("2027-01-01T00:00:00Z").plusSeconds(random.nextInt(315_000_000));
    }

    Instant startOfMonth() {
        return YearMonth.from(time().atZone(ZoneOffset.UTC))
                .atDay(1)
                .atStartOfDay()
                .toInstant(ZoneOffset.UTC);
    }

    private String time(int most) {
        return oneIn(2) ? Integer.toString(random.nextInt(most + 1)) : list(() -> plain(0, most, List.of()));
    }

    private String dayOfMonth() {
        return switch (random.nextInt(14)) {
            case 0 -> "L";
            case 1 -> "L-" + random.nextInt(1, 28);
            case 2 -> "LW";
            case 3 -> random.nextInt(1, 32) + "W";
            case 4 -> pick(List.of("1-7", "8-14", "22-28", "29-31", "1-31", "1W"));
            default -> plain(1, 31, List.of());
        };
    }

    private String dayOfWeek() {
        String day = value(random.nextInt(8), oneIn(2) ? WEEKDAYS : List.of());
        return switch (random.nextInt(9)) {
            case 0 -> day + "L";
            case 1 -> day + "#" + random.nextInt(1, 6);
            default -> plain(0, 7, WEEKDAYS);
        };
    }

    private String plain(int least, int most, List<String> names) {
        int low = random.nextInt(least, most + 1);
        int high = random.nextInt(oneIn(20) ? least : low, most + 1);
        List<String> style = oneIn(2) ? names : List.of();
        String from = value(low, style);
        String range = from + "-" + value(high, oneIn(15) ? names : style);
        String step = "/" + random.nextInt(1, oneIn(2) ? 5 : most + 1);
        return pick(List.of("*", "*" + step, from, from, from, range, range, range + step, from + step));
    }

    private static String value(int number, List<String> names) {
        return names.isEmpty() ? Integer.toString(number) : names.get(number);
    }

    private String list(Supplier<String> item) {
        List<String> items = new ArrayList<>();
        do {
            items.add(item.get());
        } while (oneIn(5));
        return String.join(",", items);
    }

    private String pick(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private boolean oneIn(int chances) {
        return random.nextInt(chances) == 0;
    }
}
