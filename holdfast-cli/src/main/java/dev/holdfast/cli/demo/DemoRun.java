package dev.holdfast.cli.demo;

import dev.holdfast.Codec;
import dev.holdfast.JobOptions;
import dev.holdfast.JobQueue;
import dev.holdfast.QueueStats;
import dev.holdfast.admin.DeadLetter;
import dev.holdfast.cli.invocation.CommandFailure;
import dev.holdfast.internal.util.Durations;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** One run of the demo, from the first enqueue to the balance. */
final class DemoRun {
    private static final int JOBS = 5_000;
    private static final int WORKERS = 3;
    private static final int VICTIM = 2;
    private static final int KILL_AFTER_JOBS = JOBS * 3 / 10;
    private static final Duration TICK = Duration.ofMillis(100);
    private static final Duration TIMEOUT = Duration.ofMinutes(2);

    private final List<Task> tasks = Task.mix(JOBS);
    private final JobQueue<Task> queue;
    private final WorkerProcesses processes;
    private final Ledger ledger;
    private final DemoOutput output;
    private int expectedAlive;

    DemoRun(JobQueue<Task> queue, WorkerProcesses processes, Ledger ledger, DemoOutput output) {
        this.queue = queue;
        this.processes = processes;
        this.ledger = ledger;
        this.output = output;
    }

    Balance run() throws InterruptedException {
        enqueue();
        startWorkers();
        watchUntil(stats -> stats.completed() >= KILL_AFTER_JOBS
                && !ledger.runningIn(VICTIM).isEmpty());
        killAndWatchRescue();
        watchUntil(QueueStats::isDrained);
        processes.dismiss();

        QueueStats stats = queue.stats();
        output.say("Done, after %,d retries and %,d rescues.", stats.retried(), stats.rescued());
        return new Balance(tasks, ledger, VICTIM, deadTasks(), stats, queue.audit());
    }

    private void enqueue() {
        queue.enqueueAll(tasks, task -> JobOptions.defaults().delay(task.delay()));
        output.say(
                "Enqueued %,d jobs: %d are delayed, %d are flaky and %d are poisoned.",
                tasks.size(), count(Task.Kind.DELAYED), count(Task.Kind.FLAKY), count(Task.Kind.POISONED));
    }

    private void startWorkers() {
        for (int worker = 1; worker <= WORKERS; worker++) {
            long pid = processes.hire(queue);
            expectedAlive++;
            output.say("Started worker %d as process %d, with %d slots.", worker, pid, DemoWorkerCommand.SLOTS);
        }
    }

    private void killAndWatchRescue() throws InterruptedException {
        processes.kill(VICTIM);
        expectedAlive--;
        Duration killedAt = ledger.elapsed();
        Set<Integer> stranded = ledger.runningIn(VICTIM);
        output.say("Killed worker %d with SIGKILL, in the middle of %d jobs.", VICTIM, stranded.size());
        output.say("Nothing renews their %s leases now.", Durations.text(DemoWorkerCommand.LEASE));

        if (watchUntil(stats -> !ledger.entries(Event.Type.RESCUED).isEmpty())) {
            int rescuer = ledger.entries(Event.Type.RESCUED).get(0).worker();
            output.say("The leases are running out, and worker %d has begun the rescue.", rescuer);
        }
        if (watchUntil(stats -> startedSince(killedAt).containsAll(stranded))) {
            String wait = Durations.rounded(ledger.elapsed().minus(killedAt));
            output.say("All %d were rescued and have run again, %s after the kill.", stranded.size(), wait);
        }
    }

    /** Returns false if the jobs ran out, or the time did, before the condition held. */
    private boolean watchUntil(Predicate<QueueStats> condition) throws InterruptedException {
        while (ledger.elapsed().compareTo(TIMEOUT) < 0) {
            Thread.sleep(TICK.toMillis());
            QueueStats stats = queue.stats();
            output.show(stats);
            if (condition.test(stats)) {
                return true;
            }
            if (stats.isDrained()) {
                return false;
            }
            if (processes.alive() < expectedAlive) {
                throw new CommandFailure("A worker process ended by itself, so the demo cannot go on.");
            }
        }
        return false;
    }

    private Set<Integer> startedSince(Duration time) {
        return ledger.entries(Event.Type.STARTED).stream()
                .filter(start -> start.at().compareTo(time) > 0)
                .map(Ledger.Entry::number)
                .collect(Collectors.toSet());
    }

    private Set<Integer> deadTasks() {
        Codec<Task> codec = Codec.json(Task.class);
        return queue.deadLetters().stream().map(letter -> number(codec, letter)).collect(Collectors.toSet());
    }

    private static int number(Codec<Task> codec, DeadLetter letter) {
        try {
            return codec.decode(letter.payload()).number();
        } catch (Exception e) {
            throw new CommandFailure("Dead letter " + letter.id() + " does not hold the payload that was added.", e);
        }
    }

    private long count(Task.Kind kind) {
        return tasks.stream().filter(task -> task.kind() == kind).count();
    }
}
