/** The {@code holdfast} command. It uses only the public API, so a program can do whatever it does. */
@NullMarked
package dev.holdfast.cli;

import org.jspecify.annotations.NullMarked;
