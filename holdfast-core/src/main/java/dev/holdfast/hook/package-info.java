/** Ways to observe jobs as they run. */
@NullMarked
package dev.holdfast.hook;

import org.jspecify.annotations.NullMarked;
