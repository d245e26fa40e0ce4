/**
 * What the outbox and the Spring starter are built on: jobs that are kept outside Redis for a while and then added
 * exactly once, and schedules that last as long as a process.
 */
@NullMarked
package dev.holdfast.internal.relay;

import org.jspecify.annotations.NullMarked;
