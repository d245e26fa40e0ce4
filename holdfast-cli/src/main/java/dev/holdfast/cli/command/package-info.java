/** What commands are built from: their base classes, their shared arguments, and what each is given to run with. */
@NullMarked
package dev.holdfast.cli.command;

import org.jspecify.annotations.NullMarked;
