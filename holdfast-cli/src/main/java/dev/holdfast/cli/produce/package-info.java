/** The commands that add jobs and entries. */
@NullMarked
package dev.holdfast.cli.produce;

import org.jspecify.annotations.NullMarked;
