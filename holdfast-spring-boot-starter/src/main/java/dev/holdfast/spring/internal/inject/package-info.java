/** The queues and topics that are injected, which take part in transactions. */
@NullMarked
package dev.holdfast.spring.internal.inject;

import org.jspecify.annotations.NullMarked;
