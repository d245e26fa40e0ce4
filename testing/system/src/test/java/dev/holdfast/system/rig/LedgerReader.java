package dev.holdfast.system.rig;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Follows one worker's file as it grows. */
final class LedgerReader {
    private final Path path;
    private final Map<Event.Type, List<Event>> events = new EnumMap<>(Event.Type.class);
    private final BitSet startedTasks = new BitSet();
    private long position;

    LedgerReader(Path path) {
        this.path = path;
    }

    synchronized List<Event> read(Event.Type type) {
        catchUp();
        return List.copyOf(events.getOrDefault(type, List.of()));
    }

    synchronized int countStarted(List<Task> tasks) {
        catchUp();
        return (int)
                tasks.stream().filter(task -> startedTasks.get(task.number())).count();
    }

    private void catchUp() {
        if (!Files.exists(path)) {
            return;
        }
        try (InputStream in = Files.newInputStream(path)) {
            in.skipNBytes(position);
            String text = new String(in.readAllBytes(), US_ASCII);
            // The last line may be half written.
            String whole = text.substring(0, text.lastIndexOf('\n') + 1);
            position += whole.length();
            whole.lines().map(Event::parse).forEach(this::add);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void add(Event event) {
        events.computeIfAbsent(event.type(), type -> new ArrayList<>()).add(event);
        if (event.type() == Event.Type.STARTED) {
            startedTasks.set(event.task());
        }
    }
}
