package dev.holdfast.system.fault;

import dev.holdfast.system.rig.Tally;
import dev.holdfast.system.rig.Task;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A fault that has struck and passed.
 *
 * @param held the tasks that were in their handlers when it struck
 * @param firstTaskAfter the number of the first task that was offered once it had passed
 * @param endedAt when every worker had shown that it was serving again
 */
record Incident(Injection strike, List<Task> held, int firstTaskAfter, Instant endedAt) {
    boolean explains(Tally.Repeat repeat) {
        return repeat.next().fence() > repeat.first().fence()
                && !repeat.first().startedAt().isAfter(endedAt)
                && !repeat.next().startedAt().isBefore(strike.at())
                && strike.excuse().covers(repeat.first());
    }

    /** Says whether a write at this time may have been lost with a primary. */
    boolean mayUndo(Instant write) {
        return strike.excuse() instanceof AllowedRepeats.Failover failover
                && !write.isBefore(failover.replicatedUntil())
                && !write.isAfter(endedAt);
    }

    boolean isFailover() {
        return strike.excuse() instanceof AllowedRepeats.Failover;
    }

    /** Returns the time until the held tasks were done, and each source had done a new one, if that ever happened. */
    Optional<Duration> timeToRecover(List<Tally> tallies) {
        List<Optional<Instant>> signs = new ArrayList<>();
        for (Tally tally : tallies) {
            signs.add(tally.firstDoneFrom(firstTaskAfter));
            held.stream()
                    .map(Task::number)
                    .filter(tally::wasAccepted)
                    .map(tally::doneAt)
                    .forEach(signs::add);
        }
        return signs.stream().anyMatch(Optional::isEmpty)
                ? Optional.empty()
                : signs.stream()
                        .flatMap(Optional::stream)
                        .max(Instant::compareTo)
                        .map(last -> Duration.between(strike.at(), last));
    }
}
