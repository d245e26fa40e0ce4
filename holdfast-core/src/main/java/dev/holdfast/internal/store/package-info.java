/** What queues and topics have in common: calling scripts, adding items, dead letters, history and audits. */
@NullMarked
package dev.holdfast.internal.store;

import org.jspecify.annotations.NullMarked;
