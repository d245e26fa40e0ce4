/** The commands for dead letters. */
@NullMarked
package dev.holdfast.cli.dead;

import org.jspecify.annotations.NullMarked;
