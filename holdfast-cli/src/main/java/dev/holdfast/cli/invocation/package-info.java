/** What every command is given: its arguments, its server, and word of a signal. */
@NullMarked
package dev.holdfast.cli.invocation;

import org.jspecify.annotations.NullMarked;
