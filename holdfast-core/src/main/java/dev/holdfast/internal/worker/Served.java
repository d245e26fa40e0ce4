package dev.holdfast.internal.worker;

import dev.holdfast.Codec;
import dev.holdfast.Source;
import dev.holdfast.internal.feed.Feed;

/** What a worker needs of a {@link Source}. Every handle on a queue or a group has it. */
public interface Served<T> {

    Feed feed();

    Codec<T> codec();
}
