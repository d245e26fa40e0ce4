/**
 * Runs workers as processes of their own, and keeps a record of what their handlers did in files that Redis knows
 * nothing of. A test starts from {@link dev.holdfast.system.rig.Rig}.
 */
@NullMarked
package dev.holdfast.system.rig;

import org.jspecify.annotations.NullMarked;
