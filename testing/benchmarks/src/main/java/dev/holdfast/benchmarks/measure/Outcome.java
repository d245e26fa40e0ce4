package dev.holdfast.benchmarks.measure;

/**
 * One timed run.
 *
 * @param errors how many jobs were lost, repeated or left unfinished
 */
public record Outcome(int jobs, double seconds, long errors) {

    /** Returns the outcome of a run that began at this {@link System#nanoTime()} and has just ended. */
    public static Outcome since(long startNanos, int jobs) {
        return new Outcome(jobs, (System.nanoTime() - startNanos) / 1e9, 0);
    }

    /** Returns this outcome with errors that were found after the clock stopped. */
    public Outcome plusErrors(long more) {
        return new Outcome(jobs, seconds, errors + more);
    }

    /** Returns the jobs per second. */
    public double rate() {
        return jobs / seconds;
    }
}
