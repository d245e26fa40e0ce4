/** How values are spelled, in arguments and in results. */
@NullMarked
package dev.holdfast.cli.format;

import org.jspecify.annotations.NullMarked;
