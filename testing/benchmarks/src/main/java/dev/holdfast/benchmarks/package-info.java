/** The side-by-side benchmark. {@code scripts/bench} runs it, and {@code docs/benchmarks.md} gives the method. */
@NullMarked
package dev.holdfast.benchmarks;

import org.jspecify.annotations.NullMarked;
