/** The command that runs a program for each job. */
@NullMarked
package dev.holdfast.cli.work;

import org.jspecify.annotations.NullMarked;
