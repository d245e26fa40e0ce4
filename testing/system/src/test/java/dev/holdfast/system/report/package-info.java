/** The table that the long run prints, and that docs/faults.md quotes. */
@NullMarked
package dev.holdfast.system.report;

import org.jspecify.annotations.NullMarked;
