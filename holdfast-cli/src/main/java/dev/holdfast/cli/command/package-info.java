/** What commands are built from: their base classes, and the arguments that name queues, topics and groups. */
@NullMarked
package dev.holdfast.cli.command;

import org.jspecify.annotations.NullMarked;
