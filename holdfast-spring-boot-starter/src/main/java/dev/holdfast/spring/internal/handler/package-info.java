/** Finds and checks the handler methods, and runs their worker and schedules. */
@NullMarked
package dev.holdfast.spring.internal.handler;

import org.jspecify.annotations.NullMarked;
