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
    /** Two runs of a task or of an order key, one after the other in the order of their fences. */
    public record Repeat(Run first, Run next) {}

    private record RunId(int worker, int task, long fence) {
        static RunId of(Event event) {
            return new RunId(event.worker(), event.task(), event.fence());
        }
    }

    private final String source;
    private final Lines lines;
    private final BitSet accepted;
    private final BitSet unknown;
    private final Map<Integer, List<Run>> runsByTask;

    Tally(String source, int position, Answers answers, List<WorkerProcess> workers) {
        this.source = source;
        this.lines = answers.lines();
        this.accepted = answers.tasks(Answer.ACCEPTED);
        this.unknown = answers.tasks(Answer.UNKNOWN);
        Map<RunId, Instant> finished = times(events(workers, position, Event.Type.FINISHED));
        Map<RunId, Instant> failed = times(events(workers, position, Event.Type.FAILED));
        Map<RunId, Instant> acknowledged = times(events(workers, position, Event.Type.ACKNOWLEDGED));
        this.runsByTask = events(workers, position, Event.Type.STARTED)
                .map(start -> new Run(
                        start.worker(),
                        start.task(),
                        start.fence(),
                        start.at(),
                        Optional.ofNullable(finished.get(RunId.of(start))),
                        Optional.ofNullable(failed.get(RunId.of(start))),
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

    public Lines lines() {
        return lines;
    }

    /** Returns every run, in the order of their fences. */
    public List<Run> runs() {
        return runsByTask.values().stream()
                .flatMap(List::stream)
                .sorted(comparingLong(Run::fence))
                .toList();
    }

    /** Returns the accepted tasks that had to be finished, and that no handler finished. */
    public List<Integer> lost() {
        return unfinished(ExpectedOutcome.RUN);
    }

    public List<Integer> unfinished(ExpectedOutcome fate) {
        return accepted.stream()
                .filter(task -> lines.fateOf(task) == fate && !isFinished(task))
                .boxed()
                .toList();
    }

    /** Returns how many tasks a handler finished that may have been cancelled, or lost and then expired. */
    public long finishedPerhapsInVain() {
        return runsByTask.keySet().stream()
                .filter(task -> lines.fateOf(task) != ExpectedOutcome.RUN && isFinished(task))
                .count();
    }

    /** Returns the tasks that ran although they were refused, or never offered to this source. */
    public List<Integer> uninvited() {
        return runsByTask.keySet().stream()
                .filter(task -> !accepted.get(task) && !unknown.get(task))
                .toList();
    }

    /** Returns the further runs of each task, apart from the retries of a run that had failed. */
    public List<Repeat> repeats() {
        return runsByTask.values().stream()
                .flatMap(Tally::neighbours)
                .filter(pair -> !cameFirst(pair.first().failedAt(), pair.next()))
                .toList();
    }

    /**
     * Returns the runs of each order key that followed one another and should not have. Tasks arrive in the order of
     * their numbers, apart from those whose producer had given up, which are left out.
     */
    public List<Repeat> disorders() {
        return runs().stream()
                .filter(run ->
                        wasAccepted(run.task()) && lines.keyOf(run.task()).isPresent())
                .collect(groupingBy(run -> lines.keyOf(run.task())))
                .values()
                .stream()
                .flatMap(Tally::neighbours)
                .filter(pair -> !isInOrder(pair.first(), pair.next()))
                .toList();
    }

    private boolean isInOrder(Run first, Run next) {
        if (next.task() <= first.task()) {
            return next.task() == first.task();
        }
        // One that has expired or was cancelled need not have been finished.
        boolean mayBeGone = lines.fateOf(first.task()) != ExpectedOutcome.RUN
                && first.acknowledgedAt().isEmpty();
        return next.fence() > first.fence() && (mayBeGone || cameFirst(first.finishedAt(), next));
    }

    private static boolean cameFirst(Optional<Instant> end, Run next) {
        return end.filter(time -> !time.isAfter(next.startedAt())).isPresent();
    }

    private static Stream<Repeat> neighbours(List<Run> runs) {
        return IntStream.range(1, runs.size()).mapToObj(i -> new Repeat(runs.get(i - 1), runs.get(i)));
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
