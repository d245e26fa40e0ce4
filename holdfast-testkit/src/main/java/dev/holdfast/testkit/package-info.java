/**
 * Tests of jobs with no threads and no sleeping. Start from {@link dev.holdfast.testkit.HoldfastExtension}, or without
 * JUnit from {@link dev.holdfast.testkit.HoldfastKit}.
 */
@NullMarked
package dev.holdfast.testkit;

import org.jspecify.annotations.NullMarked;
