package dev.holdfast.dashboard.internal.read;

import dev.holdfast.HoldfastException;
import dev.holdfast.RedisUnavailableException;
import dev.holdfast.Source;
import dev.holdfast.SourceId;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** A source that is damaged, or denied to this user. It must not hide the others. */
public record Unreadable(SourceId source, String error) {

    /** Reads each source, and returns those for which that failed. An outage ends it. */
    static <S extends Source<?>> List<Unreadable> among(List<S> sources, Consumer<S> read) {
        List<Unreadable> unreadable = new ArrayList<>();
        for (S source : sources) {
            try {
                read.accept(source);
            } catch (RedisUnavailableException e) {
                throw e;
            } catch (HoldfastException damage) {
                unreadable.add(new Unreadable(source.id(), String.valueOf(damage.getMessage())));
            }
        }
        return unreadable;
    }
}
