package dev.holdfast.internal.worker;

import dev.holdfast.Codec;
import dev.holdfast.Source;
import dev.holdfast.SourceId;
import dev.holdfast.internal.consumer.Feed;
import java.util.List;

/** What a worker needs of a {@link Source}. Every handle on a queue or a group has it. */
public interface WorkerSource<T> {

    SourceId id();

    /** Returns something that handles on the same source share, so that a worker can refuse to serve one twice. */
    Object identity();

    /** Fails if the source cannot be served. */
    void check(Feed.Holder holder);

    /** Returns the source's feeds, which grow with its partitions. The same list is returned until they do. */
    List<? extends Feed> feeds();

    Codec<T> codec();
}
