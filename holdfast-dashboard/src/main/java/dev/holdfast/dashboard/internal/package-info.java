/** Puts the dashboard together, and routes its requests. */
@NullMarked
package dev.holdfast.dashboard.internal;

import org.jspecify.annotations.NullMarked;
