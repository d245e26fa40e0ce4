/** Adds jobs that were kept outside Redis, each exactly once. The outbox and the Spring starter are built on it. */
@NullMarked
package dev.holdfast.internal.relay;

import org.jspecify.annotations.NullMarked;
