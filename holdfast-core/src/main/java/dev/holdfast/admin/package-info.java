/** Looking after queues, groups and workers: stored jobs, dead letters, pending entries, audits and health. */
@NullMarked
package dev.holdfast.admin;

import org.jspecify.annotations.NullMarked;
