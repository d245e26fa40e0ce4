/** What an outbox is built on: jobs that are kept outside Redis for a while, and then added exactly once. */
@NullMarked
package dev.holdfast.internal.relay;

import org.jspecify.annotations.NullMarked;
