/** How jobs are counted and timed, the same way for every contender. */
@NullMarked
package dev.holdfast.benchmarks.measure;

import org.jspecify.annotations.NullMarked;
