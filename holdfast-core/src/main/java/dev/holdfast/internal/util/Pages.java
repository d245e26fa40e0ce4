package dev.holdfast.internal.util;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Presents something that is read a page at a time as a lazy stream. */
public final class Pages {
    private Pages() {}

    /** One page, with the cursor of the next, or null if it is the last. */
    public record Page<T>(List<T> items, @Nullable String next) {}

    public static <T> Stream<T> stream(String firstCursor, Function<String, Page<T>> read) {
        // Stream.iterate asks for the next page only once the previous one has been consumed.
        return Stream.iterate(
                        Optional.of(new Page<T>(List.of(), firstCursor)),
                        Optional::isPresent,
                        page -> page.map(Page::next).map(read))
                .flatMap(page -> page.orElseThrow().items().stream());
    }

    /** Splits a collection into lists of at most {@code size}. */
    public static <T> List<List<T>> split(Collection<T> items, int size) {
        List<T> all = List.copyOf(items);
        List<List<T>> parts = new ArrayList<>();
        for (int from = 0; from < all.size(); from += size) {
            parts.add(all.subList(from, Math.min(from + size, all.size())));
        }
        return parts;
    }
}
