/** The demonstration: a worker is killed, and every job is accounted for. */
@NullMarked
package dev.holdfast.cli.demo;

import org.jspecify.annotations.NullMarked;
