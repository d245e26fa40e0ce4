/** Standard input, output and error, what may be written to them, and the log. */
@NullMarked
package dev.holdfast.cli.console;

import org.jspecify.annotations.NullMarked;
