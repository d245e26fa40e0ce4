/** Skipping repeats in handlers that have no database. */
@NullMarked
package dev.holdfast.guard;

import org.jspecify.annotations.NullMarked;
