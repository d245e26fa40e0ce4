/** The built-in payload formats. */
@NullMarked
package dev.holdfast.internal.codec;

import org.jspecify.annotations.NullMarked;
