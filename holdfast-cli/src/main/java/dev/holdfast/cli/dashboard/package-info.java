/** The command that serves the dashboard. */
@NullMarked
package dev.holdfast.cli.dashboard;

import org.jspecify.annotations.NullMarked;
