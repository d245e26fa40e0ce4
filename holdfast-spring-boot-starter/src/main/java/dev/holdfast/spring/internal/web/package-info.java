/** The dashboard as a servlet. */
@NullMarked
package dev.holdfast.spring.internal.web;

import org.jspecify.annotations.NullMarked;
