/** The implementations of the public interfaces, which wire the other packages together. */
@NullMarked
package dev.holdfast.internal.client;

import org.jspecify.annotations.NullMarked;
