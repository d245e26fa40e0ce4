package dev.holdfast.system.rig;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.holdfast.Job;
import dev.holdfast.hook.Listener;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Appends a worker's events to its file. Nothing is buffered, so a kill loses nothing that has been written. */
final class LedgerWriter implements Listener {
    private final int worker;

    /** Not a channel, which an interrupted handler would close. */
    private final OutputStream file;

    private final Map<Job<?>, Event> starts = new ConcurrentHashMap<>();

    LedgerWriter(Path path, int worker) throws IOException {
        this.worker = worker;
        this.file = new FileOutputStream(path.toFile(), true);
    }

    void write(Event.Type type) {
        append(new Event(type, worker, -1, -1, 0, Instant.now()));
    }

    void writeStart(Job<?> job, int source, Task task) {
        Event start = new Event(Event.Type.STARTED, worker, source, task.number(), job.attempt(), Instant.now());
        starts.put(job, start);
        append(start);
    }

    /** Writes nothing for a job that never reached its handler. */
    void write(Event.Type type, Job<?> job) {
        Event start = starts.get(job);
        if (start != null) {
            append(new Event(type, worker, start.source(), start.task(), start.attempt(), Instant.now()));
        }
    }

    @Override
    public void completed(Job<?> job) {
        write(Event.Type.ACKNOWLEDGED, job);
        starts.remove(job);
    }

    @Override
    public void released(Job<?> job) {
        write(Event.Type.RELEASED, job);
    }

    @Override
    public void leaseLost(Job<?> job) {
        write(Event.Type.LEASE_LOST, job);
    }

    private void append(Event event) {
        try {
            file.write(event.line().getBytes(US_ASCII));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
