/** Connections, scripts and the repeating of requests. Only this package knows Lettuce. */
@NullMarked
package dev.holdfast.internal.redis;

import org.jspecify.annotations.NullMarked;
