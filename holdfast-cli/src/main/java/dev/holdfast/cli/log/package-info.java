/** An SLF4J provider that writes one line for each event. */
@NullMarked
package dev.holdfast.cli.log;

import org.jspecify.annotations.NullMarked;
