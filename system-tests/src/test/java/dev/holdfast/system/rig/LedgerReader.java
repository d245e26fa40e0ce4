package dev.holdfast.system.rig;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Follows one worker's file as it grows. */
final class LedgerReader {
    private final Path path;
    private final Map<Event.Type, List<Event>> events = new EnumMap<>(Event.Type.class);
    private long position;

    LedgerReader(Path path) {
        this.path = path;
    }

    synchronized List<Event> read(Event.Type type) {
        if (Files.exists(path)) {
            catchUp();
        }
        return List.copyOf(events.getOrDefault(type, List.of()));
    }

    private void catchUp() {
        try (InputStream in = Files.newInputStream(path)) {
            in.skipNBytes(position);
            String text = new String(in.readAllBytes(), US_ASCII);
            // The last line may be half written.
            String whole = text.substring(0, text.lastIndexOf('\n') + 1);
            position += whole.length();
            whole.lines()
                    .map(Event::parse)
                    .forEach(event -> events.computeIfAbsent(event.type(), type -> new ArrayList<>())
                            .add(event));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
