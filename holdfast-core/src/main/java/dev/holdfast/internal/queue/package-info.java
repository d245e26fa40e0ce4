/** Queues in Redis: the client's side of the scripts in {@code lua/queue}. */
@NullMarked
package dev.holdfast.internal.queue;

import org.jspecify.annotations.NullMarked;
