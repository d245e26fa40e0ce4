/** Ways to observe and wrap jobs, queues and topics. */
@NullMarked
package dev.holdfast.hook;

import org.jspecify.annotations.NullMarked;
