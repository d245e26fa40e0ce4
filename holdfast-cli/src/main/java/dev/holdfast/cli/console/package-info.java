/** Standard input, output and error, and what may be written to them. */
@NullMarked
package dev.holdfast.cli.console;

import org.jspecify.annotations.NullMarked;
