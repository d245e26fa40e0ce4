/** What queues and groups have in common, and all that the runtime knows of them. */
@NullMarked
package dev.holdfast.internal.store;

import org.jspecify.annotations.NullMarked;
