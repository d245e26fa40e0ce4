/** A long run of mixed features, which shows whether anything grows. {@code scripts/soak} runs it. */
@NullMarked
package dev.holdfast.benchmarks.soak;

import org.jspecify.annotations.NullMarked;
