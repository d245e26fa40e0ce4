/** Looking after queues and groups: dead letters, pending entries and audits. */
@NullMarked
package dev.holdfast.admin;

import org.jspecify.annotations.NullMarked;
