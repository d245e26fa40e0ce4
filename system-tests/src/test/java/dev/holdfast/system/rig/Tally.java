package dev.holdfast.system.rig;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What the ledgers say about the tasks of one source. Redis is not asked.
 *
 * @param lost the tasks that no handler finished
 * @param repeated the runs after which their task ran again
 * @param unexcused those of the repeated runs that no kill accounts for
 */
public record Tally(List<Integer> lost, List<Event> repeated, List<Event> unexcused) {
    private record Run(int worker, int task) {
        static Run of(Event event) {
            return new Run(event.worker(), event.task());
        }
    }

    /** Counts the tasks numbered below {@code tasks}. A worker's position in the list is its number. */
    static Tally of(List<WorkerProcess> workers, int source, int tasks) {
        Set<Integer> finished =
                events(workers, source, Event.Type.FINISHED).map(Event::task).collect(toSet());
        Set<Run> acknowledged =
                events(workers, source, Event.Type.ACKNOWLEDGED).map(Run::of).collect(toSet());
        Map<Integer, List<Event>> starts = events(workers, source, Event.Type.STARTED)
                .sorted(Comparator.comparing(Event::at))
                .collect(groupingBy(Event::task));

        List<Event> repeated = new ArrayList<>();
        List<Event> unexcused = new ArrayList<>();
        for (List<Event> runs : starts.values()) {
            for (int i = 0; i + 1 < runs.size(); i++) {
                Event run = runs.get(i);
                repeated.add(run);
                if (acknowledged.contains(Run.of(run))
                        || !wasKilledBefore(workers.get(run.worker()), runs.get(i + 1))) {
                    unexcused.add(run);
                }
            }
        }
        List<Integer> lost = IntStream.range(0, tasks)
                .filter(task -> !finished.contains(task))
                .boxed()
                .toList();
        return new Tally(lost, repeated, unexcused);
    }

    private static boolean wasKilledBefore(WorkerProcess worker, Event nextRun) {
        return worker.killedAt().filter(nextRun.at()::isAfter).isPresent();
    }

    private static Stream<Event> events(List<WorkerProcess> workers, int source, Event.Type type) {
        return workers.stream()
                .flatMap(worker -> worker.events(type).stream())
                .filter(event -> event.source() == source);
    }
}
