/** What the dashboard's processes share through Redis. */
@NullMarked
package dev.holdfast.internal.signout;

import org.jspecify.annotations.NullMarked;
