/** An order service: each order that commits is shipped once. */
@NullMarked
package dev.holdfast.orders;

import org.jspecify.annotations.NullMarked;
