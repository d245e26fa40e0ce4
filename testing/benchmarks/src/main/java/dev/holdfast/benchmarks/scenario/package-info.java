/** What is measured, and the target for each figure. */
@NullMarked
package dev.holdfast.benchmarks.scenario;

import org.jspecify.annotations.NullMarked;
