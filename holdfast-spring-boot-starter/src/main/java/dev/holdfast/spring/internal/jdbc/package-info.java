/** The outbox and the inbox, in Spring's transactions. */
@NullMarked
package dev.holdfast.spring.internal.jdbc;

import org.jspecify.annotations.NullMarked;
