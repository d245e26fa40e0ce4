package dev.holdfast.system.rig;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.Group;
import dev.holdfast.GroupStats;
import dev.holdfast.Holdfast;
import dev.holdfast.JobQueue;
import dev.holdfast.QueueStats;
import dev.holdfast.Source;
import dev.holdfast.system.deployment.Deployment;
import dev.holdfast.system.deployment.Topology;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** Servers, the sources on them, their producers, and the worker processes that serve them. */
public final class Rig implements AutoCloseable {
    /** Long, because it only matters to a test that is failing anyway. */
    static final Duration DEADLINE = Duration.ofMinutes(3);

    private final Setup setup;
    private final Workspace workspace;
    private final Deployment deployment;
    private final Holdfast observer;
    private final Producers producers;
    private final List<Source<String>> sources = new ArrayList<>();
    private final List<SourceKind> kindOfSource = new ArrayList<>();
    private final List<WorkerProcess> workers = new CopyOnWriteArrayList<>();

    /** Starts one server, with one kind of source. */
    public Rig(SourceKind kind, Path folder) {
        this(Setup.of(Topology.SERVER, kind), folder);
    }

    /** Starts the servers. Ledgers and the workers' logs go to {@code folder}. */
    public Rig(Setup setup, Path folder) {
        this.setup = setup;
        this.workspace = new Workspace(folder);
        this.deployment = setup.topology().start();
        deployment.awaitHealthy();
        this.observer =
                Holdfast.builder().url(deployment.url()).timeout(DEADLINE).build();
        for (SourceKind kind : setup.kinds()) {
            for (Source<String> source : kind.open(observer, setup.topology().partitions())) {
                sources.add(source);
                kindOfSource.add(kind);
            }
        }
        this.producers = new Producers(setup, deployment);
    }

    public static ConditionFactory eventually() {
        return Awaitility.await()
                .atMost(DEADLINE)
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(20))
                .dontCatchUncaughtExceptions();
    }

    public Setup setup() {
        return setup;
    }

    public Deployment deployment() {
        return deployment;
    }

    public Producers producers() {
        return producers;
    }

    /** Returns the source, of a rig that has one. */
    public Source<String> source() {
        assertThat(sources).hasSize(1);
        return sources.get(0);
    }

    /** Returns the queue of a kind that has one. */
    public JobQueue<String> queue(SourceKind kind) {
        return (JobQueue<String>) sources.get(kindOfSource.indexOf(kind));
    }

    /** Returns the kind of the source that has this position among the tallies. */
    public SourceKind kindOf(int source) {
        return kindOfSource.get(source);
    }

    /** Adds tasks that the test has numbered itself, to a rig with one kind of source. */
    public void add(List<Task> tasks) {
        assertThat(setup.kinds()).hasSize(1);
        add(setup.kinds().get(0), tasks);
    }

    /** Adds tasks while the servers are well. */
    public void add(SourceKind kind, List<Task> tasks) {
        try (Producer producer = producers.patient(kind)) {
            assertThat(producer.offer(tasks))
                    .as("the tasks that %s accepted", kind)
                    .isEqualTo(tasks.size());
        }
    }

    /** Puts a schedule on the queue of a kind. The workers fire it. */
    public TickTasks startBeat(SourceKind kind) {
        return new TickTasks(queue(kind).schedules(), producers.answers(kind));
    }

    /** Lets every run of a task that waits, now or later, return. */
    public void openGate(int task) {
        workspace.openGate(task);
    }

    /** Breaks a script for the workers that start from now on. */
    public void mutate(Mutation mutation) {
        mutation.writeTo(workspace.overrides());
    }

    /** Starts a process, and does not wait for it. */
    public WorkerProcess launch(WorkerSettings settings) {
        WorkerProcess worker = new WorkerProcess(workers.size(), deployment.url(), setup, workspace, settings);
        workers.add(worker);
        return worker;
    }

    /** Starts processes, and waits until each is serving. */
    public List<WorkerProcess> start(int count, WorkerSettings settings) {
        List<WorkerProcess> started =
                IntStream.range(0, count).mapToObj(i -> launch(settings)).toList();
        started.forEach(worker -> worker.await(1, Event.Type.READY));
        return started;
    }

    /** Returns the processes that the test has not killed. One that has died by itself is among them. */
    public List<WorkerProcess> crew() {
        return workers.stream().filter(worker -> !worker.wasKilled()).toList();
    }

    /** Waits until a process of the crew has started a task, and returns that process. */
    public WorkerProcess awaitRunner(Task task) {
        return eventually()
                .alias("a run of " + task)
                .until(() -> runnerOf(task), Optional::isPresent)
                .orElseThrow();
    }

    public boolean isDrained() {
        return sources.stream().allMatch(source -> stat(source, QueueStats::isDrained, GroupStats::isDrained));
    }

    public void awaitDrained() {
        // Seldom, because on a cluster each look asks every partition.
        eventually()
                .pollInterval(Duration.ofMillis(100))
                .alias("the end of all jobs")
                .until(this::isDrained);
    }

    /** Returns how many jobs Redis counts as completed, for each source. */
    public List<Long> completed() {
        return sources.stream()
                .map(source -> stat(source, QueueStats::completed, GroupStats::acknowledged))
                .toList();
    }

    /** Returns how many jobs Redis counts as running, for each source. */
    public List<Long> active() {
        return sources.stream()
                .map(source -> stat(source, QueueStats::active, GroupStats::active))
                .toList();
    }

    /** Returns what the ledger says about each source. */
    public List<Tally> tallies() {
        return IntStream.range(0, sources.size())
                .mapToObj(i -> new Tally(sources.get(i).name(), i, producers.answers(kindOfSource.get(i)), workers))
                .toList();
    }

    /** Returns what is wrong with what Redis holds for each source, once all jobs have ended. */
    public List<List<String>> problems() {
        return IntStream.range(0, sources.size()).mapToObj(this::problemsOf).toList();
    }

    /** Checks what Redis holds once all jobs have ended. */
    public void audit() {
        assertThat(problems()).as("the audit of each source").allMatch(List::isEmpty);
    }

    @Override
    public void close() {
        try (deployment;
                observer;
                producers) {
            workers.forEach(WorkerProcess::destroy);
        }
    }

    private List<String> problemsOf(int source) {
        List<String> problems = new ArrayList<>(sources.get(source).audit().problems());
        if (kindOfSource.get(source) == SourceKind.PLAIN_LIST) {
            deployment
                    .primaryOf(SourceKind.PROCESSING_LIST)
                    .call("LRANGE", SourceKind.PROCESSING_LIST, "0", "-1")
                    .forEach(item -> problems.add(item + " is still in the processing list."));
        }
        return problems;
    }

    private Optional<WorkerProcess> runnerOf(Task task) {
        return crew().stream()
                .filter(worker -> worker.countStarted(List.of(task)) > 0)
                .findFirst();
    }

    private static <T> T stat(Source<String> source, Function<QueueStats, T> ofQueue, Function<GroupStats, T> ofGroup) {
        return source instanceof JobQueue<String> queue
                ? ofQueue.apply(queue.stats())
                : ofGroup.apply(((Group<String>) source).stats());
    }
}
