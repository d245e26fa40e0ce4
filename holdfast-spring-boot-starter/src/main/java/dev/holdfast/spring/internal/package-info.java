/** The properties, and the handles that all other parts use. */
@NullMarked
package dev.holdfast.spring.internal;

import org.jspecify.annotations.NullMarked;
