/** A place to run jobs where no one else's keys are touched. */
@NullMarked
package dev.holdfast.cli.sandbox;

import org.jspecify.annotations.NullMarked;
