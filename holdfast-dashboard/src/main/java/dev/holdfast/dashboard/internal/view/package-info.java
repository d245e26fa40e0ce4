/** Rendering, and what the templates call. */
@NullMarked
package dev.holdfast.dashboard.internal.view;

import org.jspecify.annotations.NullMarked;
