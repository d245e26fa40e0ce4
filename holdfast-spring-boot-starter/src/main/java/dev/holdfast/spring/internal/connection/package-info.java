/** Finds the server, and makes the application's Holdfast. */
@NullMarked
package dev.holdfast.spring.internal.connection;

import org.jspecify.annotations.NullMarked;
