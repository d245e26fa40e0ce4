/** The servers that a test runs on. Each of them writes every change to disk before it answers. */
@NullMarked
package dev.holdfast.system.deployment;

import org.jspecify.annotations.NullMarked;
