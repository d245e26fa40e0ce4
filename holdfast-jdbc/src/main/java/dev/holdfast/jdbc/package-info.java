/**
 * Effects that happen once, on PostgreSQL, MariaDB, MySQL or H2. An {@link dev.holdfast.jdbc.Outbox} ties an enqueue to
 * a transaction, and an {@link dev.holdfast.jdbc.Inbox} ties a transaction to a job.
 */
@NullMarked
package dev.holdfast.jdbc;

import org.jspecify.annotations.NullMarked;
