/** Small programs that the docs quote. Run one with {@code scripts/example NAME}. */
@NullMarked
package dev.holdfast.examples;

import org.jspecify.annotations.NullMarked;
