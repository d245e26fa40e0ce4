/** Claims for callers who run their own loop. */
@NullMarked
package dev.holdfast.internal.pull;

import org.jspecify.annotations.NullMarked;
