package dev.holdfast.system.rig;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** One life of a worker: a JVM, and the ledger that it writes. */
public final class WorkerProcess {
    private final int number;
    private final Process process;
    private final LedgerReader ledger;
    private volatile boolean killed;

    WorkerProcess(int number, String url, Setup setup, Workspace workspace, WorkerSettings settings) {
        List<String> command = Jvm.command(workspace.overrides());
        command.addAll(settings.toJvmOptions());
        command.addAll(WorkerMain.arguments(url, setup, workspace, number));
        this.number = number;
        this.ledger = new LedgerReader(workspace.ledger(number));
        this.process = start(new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(workspace.log(number).toFile()));
    }

    public int number() {
        return number;
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    public List<Event> events(Event.Type type) {
        return ledger.read(type);
    }

    /** Returns the task of each event of one type. */
    public List<Integer> tasks(Event.Type type) {
        return events(type).stream().map(Event::task).toList();
    }

    /** Returns how many of these tasks this process has started. It is cheap however long the ledger is. */
    public int countStarted(List<Task> tasks) {
        return ledger.countStarted(tasks);
    }

    /** Waits until this process has written at least {@code count} events of one type. */
    public WorkerProcess await(int count, Event.Type type) {
        Rig.eventually()
                .alias(count + " times " + type + " in worker " + number)
                .until(() -> events(type).size() >= count);
        return this;
    }

    /** Waits until this process has heard, of every run that it started, whether it counted. */
    public void awaitIdle() {
        Rig.eventually()
                .alias("the end of every run in worker " + number)
                .until(() -> Stream.of(
                                        Event.Type.ACKNOWLEDGED,
                                        Event.Type.RETRYING,
                                        Event.Type.CANCELLED,
                                        Event.Type.RELEASED,
                                        Event.Type.LEASE_LOST)
                                .mapToInt(type -> events(type).size())
                                .sum()
                        >= events(Event.Type.STARTED).size());
    }

    public void awaitExit() {
        Rig.eventually().alias("the exit of worker " + number).until(() -> !isAlive());
    }

    /** Sends SIGKILL, waits for the process to go, and returns the time just before the signal. */
    public Instant kill() {
        Instant now = Instant.now();
        killed = true;
        destroy();
        return now;
    }

    public void terminate() {
        signal("TERM");
    }

    public void freeze() {
        signal("STOP");
    }

    public void thaw() {
        signal("CONT");
    }

    boolean wasKilled() {
        return killed;
    }

    void destroy() {
        process.destroyForcibly().onExit().join();
    }

    /** The shell's kill is used because slim images have no other. */
    private void signal(String name) {
        Process kill = start(new ProcessBuilder("/bin/sh", "-c", "kill -s " + name + " " + process.pid()));
        assertThat(kill.onExit().join().exitValue())
                .as("the status of kill -s %s", name)
                .isZero();
    }

    private static Process start(ProcessBuilder builder) {
        try {
            return builder.start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
