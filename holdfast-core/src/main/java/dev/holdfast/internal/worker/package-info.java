/** A worker's roles, and the threads that run them. */
@NullMarked
package dev.holdfast.internal.worker;

import org.jspecify.annotations.NullMarked;
