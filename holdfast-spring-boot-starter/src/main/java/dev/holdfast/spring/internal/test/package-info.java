/** Puts the application under the test kit. */
@NullMarked
package dev.holdfast.spring.internal.test;

import org.jspecify.annotations.NullMarked;
