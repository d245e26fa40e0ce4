/**
 * A job queue on Redis or Valkey that does not lose work. Start at {@link dev.holdfast.Holdfast}.
 *
 * <p>Only the handlers, {@link dev.holdfast.Codec}, its factory and the hooks are for users to implement. Other
 * interfaces gain methods from one release to the next, and enums gain constants.
 */
@NullMarked
package dev.holdfast;

import org.jspecify.annotations.NullMarked;
