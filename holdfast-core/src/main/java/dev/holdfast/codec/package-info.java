/** Helpers for payload formats. */
@NullMarked
package dev.holdfast.codec;

import org.jspecify.annotations.NullMarked;
