/**
 * The web dashboard. Start at {@link dev.holdfast.dashboard.Dashboard}.
 *
 * <p>The dashboard, its builder, its server and its responses are not for users to implement, and may gain methods.
 */
@NullMarked
package dev.holdfast.dashboard;

import org.jspecify.annotations.NullMarked;
