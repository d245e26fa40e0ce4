package dev.holdfast.system.rig;

import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;

import java.time.Instant;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What the ledger says about the tasks of one source. Redis is not asked. */
public final class Tally {
    /** Two runs of a task, one after the other in the order of their fences. */
    public record Repeat(Run first, Run next) {}

    private record RunId(int worker, int task, long fence) {
        static RunId of(Event event) {
            return new RunId(event.worker(), event.task(), event.fence());
        }
    }

    private final String source;
    private final BitSet accepted;
    private final BitSet unknown;
    private final Map<Integer, List<Run>> runsByTask;

    Tally(String source, int position, Answers answers, List<WorkerProcess> workers) {
        this.source = source;
        this.accepted = answers.tasks(Answer.ACCEPTED);
        this.unknown = answers.tasks(Answer.UNKNOWN);
        Map<RunId, Instant> finished = times(events(workers, position, Event.Type.FINISHED));
        Map<RunId, Instant> acknowledged = times(events(workers, position, Event.Type.ACKNOWLEDGED));
        this.runsByTask = events(workers, position, Event.Type.STARTED)
                .map(start -> new Run(
                        start.worker(),
                        start.task(),
                        start.fence(),
                        start.at(),
                        Optional.ofNullable(finished.get(RunId.of(start))),
                        Optional.ofNullable(acknowledged.get(RunId.of(start)))))
                .sorted(comparingLong(Run::fence))
                .collect(groupingBy(Run::task));
    }

    public String source() {
        return source;
    }

    public int accepted() {
        return accepted.cardinality();
    }

    public int unknown() {
        return unknown.cardinality();
    }

    /** Returns how many tasks a handler finished, each counted once. */
    public long finished() {
        return runsByTask.keySet().stream().filter(this::isFinished).count();
    }

    /** Returns the accepted tasks that no handler finished. */
    public List<Integer> lost() {
        return accepted.stream().filter(task -> !isFinished(task)).boxed().toList();
    }

    /** Returns the tasks that ran although they were refused, or never offered to this source. */
    public List<Integer> uninvited() {
        return runsByTask.keySet().stream()
                .filter(task -> !accepted.get(task) && !unknown.get(task))
                .toList();
    }

    public List<Repeat> repeats() {
        return runsByTask.values().stream()
                .flatMap(runs ->
                        IntStream.range(1, runs.size()).mapToObj(i -> new Repeat(runs.get(i - 1), runs.get(i))))
                .toList();
    }

    public boolean wasAccepted(int task) {
        return accepted.get(task);
    }

    /** Returns when the last run of a task was done. */
    public Optional<Instant> doneAt(int task) {
        List<Run> runs = runsOf(task);
        return runs.isEmpty() ? Optional.empty() : runs.get(runs.size() - 1).doneAt();
    }

    /** Returns the first time that any task from this number on was done. */
    public Optional<Instant> firstDoneFrom(int task) {
        return accepted.stream()
                .filter(later -> later >= task)
                .mapToObj(this::doneAt)
                .flatMap(Optional::stream)
                .min(Instant::compareTo);
    }

    private boolean isFinished(int task) {
        return runsOf(task).stream().anyMatch(run -> run.finishedAt().isPresent());
    }

    private List<Run> runsOf(int task) {
        return runsByTask.getOrDefault(task, List.of());
    }

    private static Map<RunId, Instant> times(Stream<Event> events) {
        return events.collect(toMap(RunId::of, Event::at, (first, again) -> first));
    }

    private static Stream<Event> events(List<WorkerProcess> workers, int source, Event.Type type) {
        return workers.stream()
                .flatMap(worker -> worker.events(type).stream())
                .filter(event -> event.source() == source);
    }
}
