/** Holdfast and what it is compared with, each driven as its own documentation advises. */
@NullMarked
package dev.holdfast.benchmarks.contender;

import org.jspecify.annotations.NullMarked;
