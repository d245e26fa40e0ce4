/** The commands with which an operator changes a queue or a group. */
@NullMarked
package dev.holdfast.cli.admin;

import org.jspecify.annotations.NullMarked;
