/** Health, metrics and tracing. */
@NullMarked
package dev.holdfast.spring.internal.actuator;

import org.jspecify.annotations.NullMarked;
