/** What looks at a namespace and its servers from outside, and changes nothing. */
@NullMarked
package dev.holdfast.internal.monitor;

import org.jspecify.annotations.NullMarked;
