/** From the names that people type to queues, topics and groups. */
@NullMarked
package dev.holdfast.cli.command;

import org.jspecify.annotations.NullMarked;
