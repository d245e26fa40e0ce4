package dev.holdfast.admin;

import java.util.List;
import java.util.regex.Pattern;

/**
 * The waiting jobs, or the dead letters, of one instant. Show its {@link #count()}, ask, and then pass it to the purge
 * or the retry, which takes nothing that has arrived since.
 *
 * <p>It copies no job and stores nothing in Redis. It is immutable, and its {@linkplain #toString() text} is safe in a
 * URL, so one process can count and another can act.
 *
 * @see dev.holdfast.JobQueue#snapshotWaiting()
 * @see DeadLetters#snapshot()
 */
public final class Snapshot {
    private static final Pattern COUNT = Pattern.compile("\\d{1,18}");
    private static final Pattern POSITION = Pattern.compile("\\d{1,18}(-\\d{1,18})?");

    private final long count;
    private final List<String> positions;

    /**
     * Creates a snapshot.
     *
     * @param positions see {@link #positions()}
     */
    public Snapshot(long count, List<String> positions) {
        this.count = count;
        this.positions = List.copyOf(positions);
    }

    /**
     * Reads what {@link #toString()} returned.
     *
     * @throws IllegalArgumentException for any other text
     */
    public static Snapshot parse(String text) {
        List<String> parts = List.of(text.split("\\.", -1));
        List<String> positions = parts.subList(1, parts.size());
        if (positions.isEmpty()
                || !COUNT.matcher(parts.get(0)).matches()
                || !positions.stream().allMatch(POSITION.asMatchPredicate())) {
            throw new IllegalArgumentException("The snapshot is not one that Holdfast gave. Take a new one.");
        }
        return new Snapshot(Long.parseLong(parts.get(0)), positions);
    }

    /** Returns how many jobs there were. No action on the snapshot takes more. */
    public long count() {
        return count;
    }

    /** Returns how far each partition had come, in a form that only Holdfast reads. */
    public List<String> positions() {
        return positions;
    }

    @Override
    public String toString() {
        return count + "." + String.join(".", positions);
    }
}
