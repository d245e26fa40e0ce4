package dev.holdfast.release.mixed;

import dev.holdfast.JobOptions;
import java.time.Duration;
import java.util.List;

/**
 * A payload. Its number decides how it is sent and what its handler does.
 *
 * @param producer the name of the process that sent it
 */
record Task(String producer, int number, long sentAtMillis) {
    static final Duration DELAY = Duration.ofMillis(300);

    private static final int ORDER_KEYS = 25;
    private static final List<Kind> KINDS = List.of(Kind.values());

    enum Kind {
        SIMPLE,
        DELAYED,
        RETRIED,
        URGENT,
        ORDERED,
        UNIQUE,
        ENTRY,
        RETRIED_ENTRY
    }

    static Task parse(String payload) {
        String[] parts = payload.split(":", -1);
        return new Task(parts[0], Integer.parseInt(parts[1]), Long.parseLong(parts[2]));
    }

    String payload() {
        return producer + ":" + number + ":" + sentAtMillis;
    }

    Kind kind() {
        return KINDS.get(number % KINDS.size());
    }

    boolean isForTopic() {
        return kind() == Kind.ENTRY || kind() == Kind.RETRIED_ENTRY;
    }

    boolean failsAtFirst() {
        return kind() == Kind.RETRIED || kind() == Kind.RETRIED_ENTRY;
    }

    String orderKey() {
        return "order-" + number % ORDER_KEYS;
    }

    /** Every producer counts from 0, so both releases use the same order keys and compete for each unique key. */
    JobOptions options() {
        JobOptions options = JobOptions.defaults();
        return switch (kind()) {
            case DELAYED -> options.delay(DELAY);
            case URGENT -> options.priority(-1);
            case ORDERED -> options.orderKey(orderKey());
            case UNIQUE -> options.uniqueKey("unique-" + number).holdUniqueFor(Duration.ofDays(1));
            default -> options;
        };
    }
}
