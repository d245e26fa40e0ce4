package dev.holdfast.dashboard.internal.read;

import dev.holdfast.HoldfastException;
import dev.holdfast.RedisUnavailableException;
import dev.holdfast.SourceId;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** A source whose stored data is damaged. It must not hide the others. */
public record Unreadable(SourceId source, String error) {

    /** Reads each source, and returns those for which that failed. An outage ends it. */
    static List<Unreadable> among(List<SourceId> sources, Consumer<SourceId> read) {
        List<Unreadable> unreadable = new ArrayList<>();
        for (SourceId source : sources) {
            try {
                read.accept(source);
            } catch (RedisUnavailableException e) {
                throw e;
            } catch (HoldfastException damage) {
                unreadable.add(new Unreadable(source, String.valueOf(damage.getMessage())));
            }
        }
        return unreadable;
    }
}
