/** Small helpers that know nothing of Redis or of jobs. */
@NullMarked
package dev.holdfast.internal.util;

import org.jspecify.annotations.NullMarked;
