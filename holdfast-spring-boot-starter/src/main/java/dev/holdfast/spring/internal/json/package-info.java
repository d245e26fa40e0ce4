/** Payloads with the application's JSON settings, on Jackson 2 or 3. */
@NullMarked
package dev.holdfast.spring.internal.json;

import org.jspecify.annotations.NullMarked;
