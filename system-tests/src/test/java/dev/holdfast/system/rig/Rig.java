package dev.holdfast.system.rig;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.Group;
import dev.holdfast.GroupStats;
import dev.holdfast.Holdfast;
import dev.holdfast.JobQueue;
import dev.holdfast.QueueStats;
import dev.holdfast.Source;
import dev.holdfast.server.LocalServer;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.api.StatefulRedisConnection;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** A server that loses nothing when killed, sources of one kind on it, and the worker processes that serve them. */
public final class Rig implements AutoCloseable {
    /** Long, because it only matters to a test that is failing anyway. */
    private static final Duration DEADLINE = Duration.ofMinutes(3);

    private static final RedisClient LETTUCE = RedisClient.create();

    private final SourceKind kind;
    private final Workspace workspace;
    private final LocalServer server;
    private final Holdfast holdfast;
    private final List<Source<String>> sources;
    private final List<WorkerProcess> workers = new CopyOnWriteArrayList<>();
    private int tasks;

    /** Starts the server. Ledgers and the workers' logs go to {@code folder}. */
    public Rig(SourceKind kind, Path folder) {
        this.kind = kind;
        this.workspace = new Workspace(folder);
        this.server = LocalServer.start("--appendonly", "yes", "--appendfsync", "always");
        this.holdfast = Holdfast.builder().url(server.url()).timeout(DEADLINE).build();
        this.sources = kind.open(holdfast);
    }

    public static ConditionFactory eventually() {
        return Awaitility.await()
                .atMost(DEADLINE)
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(20))
                .dontCatchUncaughtExceptions();
    }

    public LocalServer server() {
        return server;
    }

    /** Returns the source, of a kind that has one. */
    public Source<String> source() {
        assertThat(sources).hasSize(1);
        return sources.get(0);
    }

    /** Adds tasks, which a test numbers from 0 with no gaps. */
    public void add(List<Task> added) {
        try (StatefulRedisConnection<String, String> producer = connect()) {
            kind.add(added, holdfast, producer.sync());
        }
        tasks += added.size();
    }

    /** Lets every run of a task that waits, now or later, return. */
    public void openGate(int task) {
        workspace.openGate(task);
    }

    /** Starts a process, and does not wait for it. */
    public WorkerProcess launch(WorkerSettings settings) {
        WorkerProcess worker = new WorkerProcess(workers.size(), server.url(), kind, workspace, settings);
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

    /** Waits until a live process has started a task, and returns that process. */
    public WorkerProcess awaitRunner(int task) {
        return eventually()
                .alias("a run of task " + task)
                .until(() -> runnerOf(task), Optional::isPresent)
                .orElseThrow();
    }

    public boolean isDrained() {
        return sources.stream().allMatch(source -> stat(source, QueueStats::isDrained, GroupStats::isDrained));
    }

    public void awaitDrained() {
        eventually().alias("the end of all jobs").until(this::isDrained);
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

    /** Returns what the ledgers say about each source. */
    public List<Tally> tallies() {
        return IntStream.range(0, sources.size())
                .mapToObj(source -> Tally.of(workers, source, tasks))
                .toList();
    }

    /** Checks what Redis holds once all jobs have ended. */
    public void audit() {
        sources.forEach(source -> assertThat(source.audit().problems())
                .as("the audit of %s", source.name())
                .isEmpty());
        try (StatefulRedisConnection<String, String> monitor = connect()) {
            assertThat(monitor.sync().lrange(SourceKind.PROCESSING_LIST, 0, -1))
                    .as("the processing list")
                    .isEmpty();
        }
    }

    @Override
    public void close() {
        try (server;
                holdfast) {
            workers.forEach(WorkerProcess::destroy);
        }
    }

    private Optional<WorkerProcess> runnerOf(int task) {
        return workers.stream()
                .filter(worker -> worker.isAlive()
                        && worker.events(Event.Type.STARTED).stream().anyMatch(start -> start.task() == task))
                .findFirst();
    }

    /** A connection is not kept, because one that resends after a restart could add an item twice. */
    private StatefulRedisConnection<String, String> connect() {
        return LETTUCE.connect(RedisURI.create(server.url()));
    }

    private static <T> T stat(Source<String> source, Function<QueueStats, T> ofQueue, Function<GroupStats, T> ofGroup) {
        return source instanceof JobQueue<String> queue
                ? ofQueue.apply(queue.stats())
                : ofGroup.apply(((Group<String>) source).stats());
    }
}
