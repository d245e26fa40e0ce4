/** Plain keys: the lists and sorted sets that other programs fill, and that a queue takes its jobs from. */
@NullMarked
package dev.holdfast.internal.queue.plainkeys;

import org.jspecify.annotations.NullMarked;
