package dev.holdfast.internal.util;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.Consumer;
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

    /** As {@link #stream}, with a cursor like that of {@code SCAN}, which starts and ends at 0. */
    public static <T> Stream<T> scan(Function<String, Page<T>> read) {
        return stream("0", read.andThen(page -> "0".equals(page.next()) ? new Page<>(page.items(), null) : page));
    }

    /** Merges sorted streams into one, reading each only as far as is needed. */
    public static <T> Stream<T> merge(List<Stream<T>> streams, Comparator<? super T> order) {
        if (streams.size() == 1) {
            return streams.get(0);
        }
        record Head<E>(E item, Iterator<E> rest) {}
        Queue<Head<T>> heads = new PriorityQueue<>(Comparator.comparing(Head::item, order));
        Consumer<Iterator<T>> advance = rest -> {
            if (rest.hasNext()) {
                heads.add(new Head<>(rest.next(), rest));
            }
        };
        streams.forEach(stream -> advance.accept(stream.iterator()));
        return Stream.iterate(heads.poll(), Objects::nonNull, taken -> {
                    advance.accept(taken.rest());
                    return heads.poll();
                })
                .map(Head::item);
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
