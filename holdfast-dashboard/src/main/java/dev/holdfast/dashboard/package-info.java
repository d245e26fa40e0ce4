/** The web dashboard. Start at {@link dev.holdfast.dashboard.Dashboard}. */
@NullMarked
package dev.holdfast.dashboard;

import org.jspecify.annotations.NullMarked;
