package dev.holdfast.benchmarks.measure;

/**
 * One row of a {@link Comparison}.
 *
 * @param fewestJobs the size of the first run, and of the smallest
 */
public record Candidate(String name, TunedSetting dial, Preparation prepare, Run run, int fewestJobs) {
    private static final int FEWEST_JOBS = 500;

    /** Puts what a run of this many jobs needs into an empty Redis. It is not timed. */
    public interface Preparation {
        void accept(int jobs) throws InterruptedException;
    }

    /** The timed part. */
    public interface Run {
        Outcome time(int jobs, int setting) throws InterruptedException;
    }

    public Candidate(String name, TunedSetting dial, Preparation prepare, Run run) {
        this(name, dial, prepare, run, FEWEST_JOBS);
    }

    /** Creates an entrant that starts from an empty Redis. */
    public Candidate(String name, TunedSetting dial, Run run) {
        this(name, dial, jobs -> {}, run);
    }

    public Candidate named(String other) {
        return new Candidate(other, dial, prepare, run, fewestJobs);
    }

    public Candidate preparedBy(Preparation other) {
        return new Candidate(name, dial, other, run, fewestJobs);
    }

    public Candidate withFewestJobs(int jobs) {
        return new Candidate(name, dial, prepare, run, jobs);
    }
}
