package dev.holdfast.benchmarks.measure;

/**
 * How a {@link Candidate} did.
 *
 * @param setting the best value on its dial, at which the rounds ran
 * @param rate jobs per second
 * @param redisMicros the server's processor time for each job
 * @param jobs the jobs of all rounds together
 * @param errors the errors of every run, warm-up and sweep included
 */
public record CandidateResult(
        Candidate entrant, int setting, Figure rate, Figure redisMicros, long jobs, long errors) {}
