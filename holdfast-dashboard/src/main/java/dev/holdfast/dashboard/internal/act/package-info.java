/** What an operator can change. */
@NullMarked
package dev.holdfast.dashboard.internal.act;

import org.jspecify.annotations.NullMarked;
