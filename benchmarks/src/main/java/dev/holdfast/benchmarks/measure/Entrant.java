package dev.holdfast.benchmarks.measure;

import java.util.function.IntConsumer;

/**
 * One row of a {@link Race}.
 *
 * @param prepare puts what a run of this many jobs needs into an empty Redis; it is not timed
 */
public record Entrant(String name, Dial dial, IntConsumer prepare, Run run) {

    /** The timed part. */
    public interface Run {
        Outcome time(int jobs, int setting) throws InterruptedException;
    }

    /** Creates an entrant that starts from an empty Redis. */
    public Entrant(String name, Dial dial, Run run) {
        this(name, dial, jobs -> {}, run);
    }
}
