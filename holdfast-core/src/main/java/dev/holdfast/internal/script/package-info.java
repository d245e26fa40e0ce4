/** Builds the Lua scripts from their sources. */
@NullMarked
package dev.holdfast.internal.script;

import org.jspecify.annotations.NullMarked;
